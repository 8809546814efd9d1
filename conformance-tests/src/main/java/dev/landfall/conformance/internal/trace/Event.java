package dev.landfall.conformance.internal.trace;

import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * One thing that one task saw: a line of a trace file.
 *
 * @param kind the callback, such as {@code open} or {@code ack}, or a label that a rule chose
 */
public record Event(
    long pid,
    long thread,
    long millis,
    String component,
    int task,
    String kind,
    List<String> details) {
  /** The end of the name of a trace file. Each process writes one for each topology. */
  public static final String FILE_SUFFIX = ".trace";

  /** Returns one detail. */
  public String detail(int index) {
    return details.get(index);
  }

  /** Returns the kind and the details, with spaces between. */
  public String text() {
    return (kind + " " + String.join(" ", details)).strip();
  }

  /** Returns the line, with its line break. Tabs and breaks within a detail become spaces. */
  public String toLine() {
    var line = new StringJoiner("\t", "", "\n");
    Stream.of(pid, thread, millis, component, task, kind)
        .forEach(part -> line.add(part.toString()));
    details.forEach(
        detail -> line.add(detail.replace('\t', ' ').replace('\n', ' ').replace('\r', ' ')));
    return line.toString();
  }

  static Event parse(String line) {
    List<String> parts = List.of(line.split("\t", -1));
    return new Event(
        Long.parseLong(parts.get(0)),
        Long.parseLong(parts.get(1)),
        Long.parseLong(parts.get(2)),
        parts.get(3),
        Integer.parseInt(parts.get(4)),
        parts.get(5),
        parts.subList(6, parts.size()));
  }

  @Override
  public String toString() {
    return component + ":" + task + " " + text();
  }
}
