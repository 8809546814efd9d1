package dev.landfall.beam.internal.runtime;

import java.util.concurrent.TimeUnit;
import org.apache.beam.sdk.state.Timer;
import org.joda.time.Duration;
import org.joda.time.Instant;

/** The timers that collect output while no input comes. */
public final class PollTimers {
  private static final long MAX_MILLIS = 25;
  private static final long MAX_LOCKSTEP_MILLIS = 512;

  /**
   * How many idle timers may fire each millisecond. Hundreds at the usual pace would fill the
   * cores.
   */
  private static final int IDLE_POLLS_PER_MILLI = 2;

  private PollTimers() {}

  /**
   * When to look for output again: soon after work, and less often the longer there is none.
   *
   * @param isDirectRunner whether it is the DirectRunner. That reads on from a source only while no
   *     timer is due, so idle timers fire together there, with ever longer gaps.
   * @param timers how many such timers this JVM has
   */
  public static long millisAfter(long lastWorkNanos, boolean isDirectRunner, int timers) {
    long millis = 1 + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - lastWorkNanos) / 4;
    if (millis <= MAX_MILLIS || !isDirectRunner) {
      return Math.min(Math.max(MAX_MILLIS, timers / IDLE_POLLS_PER_MILLI), millis);
    }
    long period = Long.highestOneBit(Math.min(MAX_LOCKSTEP_MILLIS, millis));
    return period - System.currentTimeMillis() % period;
  }

  /**
   * Sets a timer whose output timestamp is the present. By default it would hold the watermark at
   * {@code callTime}, and so would each later timer that it sets.
   */
  public static void set(Timer timer, Instant callTime, long millis) {
    timer.withOutputTimestamp(notBefore(callTime)).offset(Duration.millis(millis)).setRelative();
  }

  /** Returns the processing time, unless Beam would refuse it as earlier than the call's own. */
  public static Instant notBefore(Instant callTime) {
    Instant now = Instant.now();
    return now.isAfter(callTime) ? now : callTime;
  }
}
