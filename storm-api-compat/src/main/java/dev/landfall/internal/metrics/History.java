package dev.landfall.internal.metrics;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;

/** Earlier values of one task's counts for one stream. A window moves in steps of a twentieth. */
final class History {
  private static final int STEPS = 20;

  /** How often {@link #step} must be called. */
  static final Duration PERIOD = Duration.ofSeconds(Window.TEN_MINUTES.seconds() / STEPS);

  final Counts counts = new Counts();

  /** For each window, the counts at the start of each of its steps, oldest first. */
  private final Map<Window, Deque<Counts>> marks = new EnumMap<>(Window.class);

  /** Ends the period with that number, counted from 1. */
  synchronized void step(long period) {
    for (Window window : EnumSet.complementOf(EnumSet.of(Window.ALL_TIME))) {
      if (period * PERIOD.toSeconds() % (window.seconds() / STEPS) == 0) {
        Deque<Counts> own =
            marks.computeIfAbsent(window, unused -> new ArrayDeque<>(List.of(new Counts())));
        own.addLast(counts.since(new Counts()));
        if (own.size() > STEPS) {
          own.removeFirst();
        }
      }
    }
  }

  synchronized Counts within(Window window) {
    Deque<Counts> own = marks.get(window);
    return counts.since(own == null ? new Counts() : own.getFirst());
  }
}
