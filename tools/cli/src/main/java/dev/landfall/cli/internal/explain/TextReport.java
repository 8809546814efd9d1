package dev.landfall.cli.internal.explain;

import static java.util.stream.Collectors.joining;

import dev.landfall.cli.internal.report.Columns;
import dev.landfall.cli.internal.report.Printable;
import java.util.ArrayList;
import java.util.List;

/** The explanation for a terminal. The answers to {@code --key} come last, and so stay in view. */
final class TextReport {
  private static final String NEW_LINE = System.lineSeparator();

  private TextReport() {}

  static String of(List<Explanation> topologies) {
    return topologies.stream().map(TextReport::of).collect(joining(NEW_LINE));
  }

  private static String of(Explanation topology) {
    List<String> parts = new ArrayList<>();
    parts.add(line("Topology \"" + topology.name() + "\": " + topology.size()));
    parts.add(members(topology));
    if (!topology.links().isEmpty()) {
      parts.add(links(topology));
    }
    if (!topology.keys().isEmpty()) {
      parts.add(topology.keys().stream().map(key -> line(key.sentence())).collect(joining()));
    }
    return String.join(NEW_LINE, parts);
  }

  private static String members(Explanation topology) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("component", "kind", "tasks", "executors", "worker", "tasks by executor"));
    for (Member member : topology.members()) {
      List<String> head =
          List.of(
              member.id(),
              member.kind().toString(),
              Words.range(member.tasks()),
              String.valueOf(member.executors().size()));
      for (var place : member.placement().entrySet()) {
        List<String> row = new ArrayList<>(head);
        row.addAll(List.of(place.getKey().toString(), place.getValue()));
        rows.add(row);
        head = List.of("", "", "", "");
      }
    }
    return Columns.align(rows, rows.get(0).size());
  }

  private static String links(Explanation topology) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of("from", "to", "stream", "Storm grouping", "Flink partitioner", "Beam transform"));
    for (Link link : topology.links()) {
      Flow first = link.flows().get(0);
      rows.add(
          List.of(
              link.edge().from(),
              link.edge().to(),
              first.stream().id(),
              first.groupingWords(),
              link.flinkPartitioner(),
              link.beamWords()));
      link.flows().stream()
          .skip(1)
          .forEach(
              flow -> rows.add(List.of("", "", flow.stream().id(), flow.groupingWords(), "", "")));
    }
    return Columns.align(rows, rows.get(0).size());
  }

  private static String line(String text) {
    return Printable.of(text) + NEW_LINE;
  }
}
