package dev.landfall.internal.workerprocess;

import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * A worker's permission to take input. If its TaskManager falls silent, Flink may give the worker's
 * index to another, so the lease lapses. It then holds again only once the topology master has
 * confirmed the worker anew. Thread safe.
 */
final class Lease {
  static final Duration CHECK_PERIOD = Duration.ofMillis(100);
  static final Duration TERM = Duration.ofSeconds(3);

  private final LongSupplier nanos;
  private final Consumer<Boolean> onChange;
  private volatile long renewedAtNanos;

  /** The term begins with the first ping, however long the JVM takes to start. */
  private boolean isExpired = true;

  private long lapses;
  private long confirmedLapses;
  private boolean isLinked;
  private boolean isHeld;

  Lease(LongSupplier nanos, Consumer<Boolean> onChange) {
    this.nanos = nanos;
    this.onChange = onChange;
    renewedAtNanos = nanos.getAsLong();
  }

  synchronized void renew() {
    check(); // If this process was frozen too, the ping may be an old one.
    renewedAtNanos = nanos.getAsLong();
    isExpired = false;
    check();
  }

  synchronized void confirm(boolean linked, long afterLapses) {
    isLinked = linked;
    confirmedLapses = afterLapses;
    check();
  }

  synchronized void check() {
    if (!isExpired && !isCurrent()) {
      isExpired = true;
      lapses++;
    }
    boolean holds = isLinked && !isExpired && confirmedLapses == lapses;
    if (holds != isHeld) {
      isHeld = holds;
      onChange.accept(holds);
    }
  }

  boolean isCurrent() {
    return nanos.getAsLong() - renewedAtNanos <= TERM.toNanos();
  }

  synchronized long lapses() {
    return lapses;
  }
}
