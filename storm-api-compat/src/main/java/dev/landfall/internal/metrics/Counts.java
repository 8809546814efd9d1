package dev.landfall.internal.metrics;

import java.nio.LongBuffer;
import java.util.List;

/**
 * One task's counts for one stream. Each field has one writer at a time, and readers may lag behind
 * until the task has stopped.
 */
public final class Counts {
  /** How many numbers {@link #writeTo} writes. */
  static final int LENGTH = 9;

  public long received;
  public long emitted;
  public long transferred;
  public long acked;
  public long failed;

  private final Mean ackLatency = new Mean();
  private final Mean executeLatency = new Mean();

  /** Until the tree is complete for a spout, and until the tuple is acked for a bolt. */
  public Mean ackLatency() {
    return ackLatency;
  }

  public Mean executeLatency() {
    return executeLatency;
  }

  public void add(Counts other) {
    add(other, 1);
  }

  /** Returns what has been counted since these counts were {@code earlier}. */
  public Counts since(Counts earlier) {
    Counts difference = new Counts();
    difference.add(this, 1);
    difference.add(earlier, -1);
    return difference;
  }

  void writeTo(LongBuffer out) {
    out.put(received).put(emitted).put(transferred).put(acked).put(failed);
    out.put(ackLatency.totalMillis).put(ackLatency.samples);
    out.put(executeLatency.totalMillis).put(executeLatency.samples);
  }

  static Counts readFrom(LongBuffer in) {
    Counts counts = new Counts();
    counts.received = in.get();
    counts.emitted = in.get();
    counts.transferred = in.get();
    counts.acked = in.get();
    counts.failed = in.get();
    for (Mean mean : List.of(counts.ackLatency, counts.executeLatency)) {
      mean.totalMillis = in.get();
      mean.samples = in.get();
    }
    return counts;
  }

  private void add(Counts other, int sign) {
    received += sign * other.received;
    emitted += sign * other.emitted;
    transferred += sign * other.transferred;
    acked += sign * other.acked;
    failed += sign * other.failed;
    ackLatency.add(other.ackLatency, sign);
    executeLatency.add(other.executeLatency, sign);
  }

  /** The mean of sampled times. */
  public static final class Mean {
    private long totalMillis;
    private long samples;

    public void sample(long millis) {
      totalMillis += millis;
      samples++;
    }

    public double millis() {
      return samples == 0 ? 0 : (double) totalMillis / samples;
    }

    public boolean isEmpty() {
      return samples == 0;
    }

    private void add(Mean other, int sign) {
      totalMillis += sign * other.totalMillis;
      samples += sign * other.samples;
    }
  }
}
