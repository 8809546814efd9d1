package dev.landfall.internal.metrics;

import java.util.stream.Stream;

/** The spans of time, up to now, over which Nimbus gives counts. */
public enum Window {
  TEN_MINUTES(600),
  THREE_HOURS(10_800),
  ONE_DAY(86_400),
  ALL_TIME(Integer.MAX_VALUE);

  private final int seconds;

  Window(int seconds) {
    this.seconds = seconds;
  }

  public static Window labelled(String label) {
    return Stream.of(values())
        .filter(each -> each.label().equals(label))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "There is no window \"%s\". Choose among %s."
                        .formatted(label, Stream.of(values()).map(Window::label).toList())));
  }

  public int seconds() {
    return seconds;
  }

  /** Its key in Nimbus's maps. */
  public String label() {
    return this == ALL_TIME ? ":all-time" : Integer.toString(seconds);
  }
}
