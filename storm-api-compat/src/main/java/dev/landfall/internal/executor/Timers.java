package dev.landfall.internal.executor;

import java.time.Duration;

/** Timed work that shares one thread. Thread safe. */
public interface Timers {
  /** Repeats {@code work} by Storm's clock, which a user's test may simulate. */
  void every(Duration period, Runnable work);

  /** Repeats {@code work} even while Storm's clock stands still. */
  void everyInRealTime(Duration period, Runnable work);

  /** Runs {@code work} once, even while Storm's clock stands still. */
  void afterInRealTime(Duration delay, Runnable work);

  /** Runs at once the work that an advance of Storm's simulated clock has made due. */
  void runDue();

  void shutDown();
}
