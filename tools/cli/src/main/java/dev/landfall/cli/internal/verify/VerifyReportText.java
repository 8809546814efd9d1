package dev.landfall.cli.internal.verify;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.landfall.cli.internal.report.Columns;
import dev.landfall.cli.internal.report.Printable;
import dev.landfall.cli.internal.verify.compare.Channel;
import dev.landfall.cli.internal.verify.compare.ChannelResult;
import dev.landfall.cli.internal.verify.compare.FieldDifference;
import dev.landfall.cli.internal.verify.compare.TupleDifference;
import dev.landfall.cli.internal.verify.trial.Delivery;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A {@link VerifyReport} for people. */
final class VerifyReportText {
  private final StringBuilder text = new StringBuilder();

  private VerifyReportText() {}

  static String of(VerifyReport report) {
    VerifyReportText writer = new VerifyReportText();
    report.topologies().forEach(writer::write);
    if (!report.unsteadyFields().isEmpty()) {
      writer.line(
          report.unsteadyFields().stream()
              .map(path -> "--ignore " + forShell(path))
              .collect(joining(" ", "To compare all the rest, add: ", "")));
    }
    report.gaps().forEach(gap -> writer.line("Not compared: " + gap));
    report.notes().forEach(note -> writer.line("Note: " + note));
    long idle = report.count(ChannelResult.Result.NO_TUPLES);
    writer.line(
        "Verdict: "
            + words(report.verdict())
            + (report.verdict() == VerifyReport.Verdict.EQUAL && idle > 0
                ? ", where there were tuples. Rows without any prove nothing."
                : ""));
    return writer.text.toString();
  }

  /** The same words stand in JSON. */
  static String words(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  private void write(VerifyReport.Topology topology) {
    line("Topology \"" + topology.topology().name() + "\"");
    if (!topology.recorded().isEmpty()) {
      line(
          topology.recorded().entrySet().stream()
              .map(spout -> spout.getValue() + " from " + spout.getKey())
              .collect(joining(", ", "Tuples recorded: ", "")));
    }
    if (!topology.topology().stubbed().isEmpty()) {
      line("Stubbed: " + String.join(", ", topology.topology().stubbed()));
    }
    if (!topology.ignored().isEmpty()) {
      line("Ignored: " + String.join(", ", topology.ignored()));
    }
    line("");
    topology.engines().forEach(this::write);
  }

  private void write(String engine, List<ChannelResult> rows) {
    List<List<String>> table = new ArrayList<>();
    table.add(List.of("from", "stream", "to", "grouping", "compared", "result", "Storm", engine));
    for (ChannelResult row : rows) {
      Channel channel = row.channel();
      table.add(
          List.of(
              channel.from(),
              channel.isResults()
                  ? "(results)"
                  : channel.isOutcomes() ? "(acks)" : channel.stream(),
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
        .filter(row -> row.result() == ChannelResult.Result.DIFFERENT)
        .findFirst()
        .ifPresent(
            row -> {
              line("First difference, on " + describe(row.channel()) + ":");
              write(row, engine);
            });
    for (ChannelResult row : rows) {
      if (row.result() == ChannelResult.Result.NOT_DETERMINISTIC) {
        line(
            "\"%s\" is not deterministic: Storm differs from Storm on %s. This is no mismatch, and no pass."
                .formatted(row.channel().from(), describe(row.channel())));
        write(row, "Storm again");
      } else if (row.result() == ChannelResult.Result.NOT_COMPARED) {
        line("Not compared on " + describe(row.channel()) + ": " + row.reason());
      }
    }
    line("");
  }

  private void write(ChannelResult row, String other) {
    String format = "  %-" + (Math.max(other.length(), TrialRunner.STORM.length()) + 1) + "s %s";
    for (FieldDifference field : row.fields()) {
      line("  Field " + field.path());
      line("  " + format.formatted("Storm:", field.expected()));
      line("  " + format.formatted(other + ":", field.found()));
    }
    if (!row.fields().isEmpty()) {
      return;
    }
    TupleDifference difference = requireNonNull(row.difference());
    Delivery expected = difference.expected();
    Delivery found = difference.found();
    line(format.formatted("Storm:", expected == null ? "no such tuple" : describe(expected)));
    line(
        format.formatted(other + ":", found == null ? "no such tuple" : describe(found))
            + (difference.kind() == TupleDifference.Kind.REORDERED
                ? ", in its place in the order"
                : ""));
  }

  private static String describe(Channel channel) {
    if (channel.isOutcomes()) {
      return (channel.isResults() ? "the DRPC results" : "the acks and fails")
          + " of \""
          + channel.from()
          + "\"";
    }
    return "stream \"%s\" from \"%s\"".formatted(channel.stream(), channel.from())
        + (channel.to().isEmpty() ? "" : " to \"" + channel.to() + "\"");
  }

  private static String describe(Delivery tuple) {
    return tuple.to().isEmpty()
        ? tuple.values() + " at task " + tuple.fromTask()
        : "%s from task %d to task %d".formatted(tuple.values(), tuple.fromTask(), tuple.toTask());
  }

  private static String forShell(String word) {
    return word.matches("[\\w.:/@-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }

  private void line(String line) {
    text.append(Printable.of(line)).append(System.lineSeparator());
  }
}
