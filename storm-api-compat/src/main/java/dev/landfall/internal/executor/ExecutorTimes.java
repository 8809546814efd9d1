package dev.landfall.internal.executor;

import java.util.EnumMap;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * What an executor has spent its time on. Its own thread enters the phases, and any thread may
 * read.
 */
public final class ExecutorTimes {
  /** Flink's three, for an executor. */
  public enum Phase {
    /** In the user's code or its own, even if that blocks. */
    BUSY,
    /** Waiting for room downstream, or as a spout for its pending trees. */
    BACK_PRESSURED,
    IDLE
  }

  private final LongSupplier nanos;
  private final Map<Phase, Long> ended = new EnumMap<>(Phase.class);
  private Phase phase = Phase.IDLE;
  private long sinceNanos;

  ExecutorTimes(LongSupplier nanos) {
    this.nanos = nanos;
    sinceNanos = nanos.getAsLong();
  }

  /** Includes the present phase, so that an executor that hangs shows as busy. */
  public synchronized long nanosIn(Phase wanted) {
    return ended.getOrDefault(wanted, 0L) + (wanted == phase ? nanos.getAsLong() - sinceNanos : 0);
  }

  boolean isBusy() {
    return phase == Phase.BUSY;
  }

  void enter(Phase next) {
    if (next != phase) {
      change(next);
    }
  }

  /** Counts the present busy phase as idle: the spout has only waited for its source. */
  synchronized void wasIdle() {
    phase = Phase.IDLE;
  }

  private synchronized void change(Phase next) {
    long now = nanos.getAsLong();
    ended.merge(phase, now - sinceNanos, Long::sum);
    phase = next;
    sinceNanos = now;
  }
}
