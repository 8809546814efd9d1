package dev.landfall.internal.executor;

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
  private long busyNanos;
  private long backPressuredNanos;
  private long idleNanos;
  private Phase phase = Phase.IDLE;
  private long sinceNanos;

  ExecutorTimes(LongSupplier nanos) {
    this.nanos = nanos;
    sinceNanos = nanos.getAsLong();
  }

  /** Includes the present phase, so that an executor that hangs shows as busy. */
  public synchronized long nanosIn(Phase wanted) {
    long ended =
        switch (wanted) {
          case BUSY -> busyNanos;
          case BACK_PRESSURED -> backPressuredNanos;
          case IDLE -> idleNanos;
        };
    return ended + (wanted == phase ? nanos.getAsLong() - sinceNanos : 0);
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
    switch (phase) {
      case BUSY -> busyNanos += now - sinceNanos;
      case BACK_PRESSURED -> backPressuredNanos += now - sinceNanos;
      case IDLE -> idleNanos += now - sinceNanos;
    }
    phase = next;
    sinceNanos = now;
  }
}
