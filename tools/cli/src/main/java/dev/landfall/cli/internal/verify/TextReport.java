package dev.landfall.cli.internal.verify;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.landfall.cli.internal.report.Columns;
import dev.landfall.cli.internal.report.Printable;
import dev.landfall.cli.internal.verify.compare.Channel;
import dev.landfall.cli.internal.verify.compare.Difference;
import dev.landfall.cli.internal.verify.compare.Row;
import dev.landfall.cli.internal.verify.trial.Delivery;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A {@link Report} for people. */
final class TextReport {
  private final StringBuilder text = new StringBuilder();

  private TextReport() {}

  static String of(Report report) {
    TextReport writer = new TextReport();
    report.topologies().forEach(writer::write);
    report.gaps().forEach(gap -> writer.line("Not compared: " + gap));
    report.notes().forEach(note -> writer.line("Note: " + note));
    long idle = report.count(Row.Result.NO_TUPLES);
    writer.line(
        "Verdict: "
            + words(report.verdict())
            + (report.verdict() == Report.Verdict.EQUAL && idle > 0
                ? ", where there were tuples. Rows without any prove nothing."
                : ""));
    return writer.text.toString();
  }

  /** The same words stand in JSON. */
  static String words(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  private void write(Report.Topology topology) {
    line("Topology \"" + topology.cast().name() + "\"");
    if (!topology.recorded().isEmpty()) {
      line(
          topology.recorded().entrySet().stream()
              .map(spout -> spout.getValue() + " from " + spout.getKey())
              .collect(joining(", ", "Tuples recorded: ", "")));
    }
    if (!topology.cast().stubbed().isEmpty()) {
      line("Stubbed: " + String.join(", ", topology.cast().stubbed()));
    }
    line("");
    topology.engines().forEach(this::write);
  }

  private void write(String engine, List<Row> rows) {
    List<List<String>> table = new ArrayList<>();
    table.add(List.of("from", "stream", "to", "grouping", "compared", "result", "Storm", engine));
    for (Row row : rows) {
      Channel channel = row.channel();
      table.add(
          List.of(
              channel.from(),
              channel.isOutcomes() ? "(acks)" : channel.stream(),
              channel.to().isEmpty() ? "-" : channel.to(),
              channel.to().isEmpty() ? "-" : channel.grouping(),
              words(row.precision()),
              words(row.result()),
              Integer.toString(row.tuplesOnStorm()),
              Integer.toString(row.tuplesOnEngine())));
    }
    text.append(Columns.align(table, 6));
    // Later differences are mostly this one's effects.
    rows.stream()
        .filter(row -> row.result() == Row.Result.DIFFERENT)
        .findFirst()
        .ifPresent(
            row -> {
              line("First difference, on " + describe(row.channel()) + ":");
              write(requireNonNull(row.difference()), engine);
            });
    for (Row row : rows) {
      if (row.result() == Row.Result.NOT_DETERMINISTIC) {
        line(
            "\"%s\" is not deterministic: Storm differs from Storm on %s. This is no mismatch, and no pass."
                .formatted(row.channel().from(), describe(row.channel())));
        write(requireNonNull(row.difference()), "Storm again");
      } else if (row.result() == Row.Result.NOT_COMPARED) {
        line("Not compared on " + describe(row.channel()) + ": " + row.reason());
      }
    }
    line("");
  }

  private void write(Difference difference, String other) {
    String format = "  %-" + (Math.max(other.length(), Trials.STORM.length()) + 1) + "s %s";
    Delivery expected = difference.expected();
    Delivery found = difference.found();
    line(format.formatted("Storm:", expected == null ? "no such tuple" : describe(expected)));
    line(
        format.formatted(other + ":", found == null ? "no such tuple" : describe(found))
            + (difference.kind() == Difference.Kind.REORDERED
                ? ", in its place in the order"
                : ""));
  }

  private static String describe(Channel channel) {
    if (channel.isOutcomes()) {
      return "the acks and fails of \"" + channel.from() + "\"";
    }
    return "stream \"%s\" from \"%s\"".formatted(channel.stream(), channel.from())
        + (channel.to().isEmpty() ? "" : " to \"" + channel.to() + "\"");
  }

  private static String describe(Delivery tuple) {
    return tuple.to().isEmpty()
        ? tuple.values() + " at task " + tuple.fromTask()
        : "%s from task %d to task %d".formatted(tuple.values(), tuple.fromTask(), tuple.toTask());
  }

  private void line(String line) {
    text.append(Printable.of(line)).append(System.lineSeparator());
  }
}
