package dev.landfall.internal.stats;

/**
 * One task's counts for one stream. Each field has one writer at a time, and readers may lag behind
 * until the task has stopped.
 */
public final class Counts {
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
    received += other.received;
    emitted += other.emitted;
    transferred += other.transferred;
    acked += other.acked;
    failed += other.failed;
    ackLatency.add(other.ackLatency);
    executeLatency.add(other.executeLatency);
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

    private void add(Mean other) {
      totalMillis += other.totalMillis;
      samples += other.samples;
    }
  }
}
