package dev.landfall.internal.transport;

import java.nio.ByteBuffer;

/**
 * Encodes an array of root ids, each followed by an edge id. A spout numbers its roots in turn, so
 * most take one byte, as the step from the root before.
 */
final class IdPairs {
  private static final byte WHOLE_ROOT = Byte.MIN_VALUE;

  private IdPairs() {}

  /** Returns how many bytes {@link #write} takes for the first {@code end} ids. */
  static long lengthOf(long[] ids, int end) {
    long length = (1L + Long.BYTES) * (end / 2);
    long root = 0;
    for (int i = 0; i < end; i += 2) {
      length += isSmall(ids[i] - root) ? 0 : Long.BYTES;
      root = ids[i];
    }
    return length;
  }

  static void write(long[] ids, int end, ByteBuffer out) {
    long root = 0;
    for (int i = 0; i < end; i += 2) {
      long step = ids[i] - root;
      root = ids[i];
      if (isSmall(step)) {
        out.put((byte) step);
      } else {
        out.put(WHOLE_ROOT).putLong(root);
      }
      out.putLong(ids[i + 1]);
    }
  }

  /** Fills the whole of {@code ids}. */
  static void read(ByteBuffer in, long[] ids) {
    long root = 0;
    for (int i = 0; i < ids.length; i += 2) {
      byte step = in.get();
      root = step == WHOLE_ROOT ? in.getLong() : root + step;
      ids[i] = root;
      ids[i + 1] = in.getLong();
    }
  }

  private static boolean isSmall(long step) {
    return step > WHOLE_ROOT && step <= Byte.MAX_VALUE;
  }
}
