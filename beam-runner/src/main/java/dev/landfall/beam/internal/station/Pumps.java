package dev.landfall.beam.internal.station;

import java.util.concurrent.TimeUnit;
import org.apache.beam.sdk.state.Timer;
import org.joda.time.Duration;
import org.joda.time.Instant;

/** The timers that collect output while no input comes. */
public final class Pumps {
  private static final long MAX_MILLIS = 25;

  private Pumps() {}

  /** When to look for output again: soon after work, and less often the longer there is none. */
  public static long millisAfter(long lastWorkNanos) {
    return Math.min(
        MAX_MILLIS, 1 + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - lastWorkNanos) / 4);
  }

  /**
   * By default a timer would hold the watermark at {@code callTime}, and so would each that it
   * sets.
   */
  public static void set(Timer pump, Instant callTime, long millis) {
    pump.withOutputTimestamp(notBefore(callTime)).offset(Duration.millis(millis)).setRelative();
  }

  /** Returns the processing time, unless Beam would refuse it as earlier than the call's own. */
  public static Instant notBefore(Instant callTime) {
    Instant now = Instant.now();
    return now.isAfter(callTime) ? now : callTime;
  }
}
