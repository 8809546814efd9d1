package dev.landfall.internal.acking;

/** The ids of trees and of their edges. */
public final class Ids {
  private static final int SEQUENCE_BITS = 44;
  private static final int RUN_BITS = 8;
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private Ids() {}

  /** A root id names its spout task, so a bolt knows where to send an ack. It is never 0. */
  public static long root(int spoutTask, long sequence) {
    return (long) spoutTask << SEQUENCE_BITS | (sequence & ((1L << SEQUENCE_BITS) - 1));
  }

  public static int spoutTask(long root) {
    return (int) (root >>> SEQUENCE_BITS);
  }

  /** The edge id of one task's copy of a broadcast tuple. Sender and receiver both derive it. */
  public static long edgeOfCopy(long edge, int task) {
    long mixed = edge + task * GOLDEN_RATIO;
    mixed = (mixed ^ (mixed >>> 32)) * GOLDEN_RATIO;
    mixed = (mixed ^ (mixed >>> 29)) * GOLDEN_RATIO;
    return mixed ^ (mixed >>> 32);
  }

  /**
   * Returns a root's place in a table of {@code 2^bits} slots. Short runs of consecutive roots stay
   * together, and the runs are scattered, so that no pattern of pending trees crowds a few slots.
   */
  static int slot(long root, int bits) {
    long start = ((root >>> RUN_BITS) * GOLDEN_RATIO) >>> (Long.SIZE - bits);
    return (int) (start + root) & ((1 << bits) - 1);
  }
}
