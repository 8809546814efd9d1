package dev.landfall.internal.health;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.storm.utils.Time;

/** Tells a crash loop from a single failure. Not thread safe. */
public final class FailureHistory {
  private static final int FAILURES_OF_A_LOOP = 3;
  private static final Duration SPAN_OF_A_LOOP = Duration.ofMinutes(5);

  /** A loop counts as over when its last failure is this old. */
  private static final Duration QUIET = Duration.ofMinutes(1);

  private final Deque<Long> latestMillis = new ArrayDeque<>();

  /** Notes the deaths of a worker or the re-creations of its tasks. */
  public void add(long failures) {
    for (int i = 0; i < Math.min(failures, FAILURES_OF_A_LOOP); i++) {
      latestMillis.addLast(Time.currentTimeMillis());
      if (latestMillis.size() > FAILURES_OF_A_LOOP) {
        latestMillis.removeFirst();
      }
    }
  }

  public boolean isCrashing() {
    return latestMillis.size() == FAILURES_OF_A_LOOP
        && latestMillis.getLast() - latestMillis.getFirst() < SPAN_OF_A_LOOP.toMillis()
        && Time.deltaMs(latestMillis.getLast()) < QUIET.toMillis();
  }
}
