package dev.landfall.conformance.internal.trace;

import java.util.List;

/** One tuple as its receiver saw it. */
public record Delivery(
    String source,
    int sourceTask,
    String stream,
    List<String> values,
    String target,
    int targetTask) {
  /** The kind of event that stands for a delivery. Its details are source, task, stream, values. */
  public static final String KIND = "execute";

  static Delivery of(Event event) {
    List<String> details = event.details();
    return new Delivery(
        details.get(0),
        Integer.parseInt(details.get(1)),
        details.get(2),
        details.subList(3, details.size()),
        event.component(),
        event.task());
  }

  /** Returns the values, with spaces between. */
  public String text() {
    return String.join(" ", values);
  }
}
