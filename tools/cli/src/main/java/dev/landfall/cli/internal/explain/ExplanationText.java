package dev.landfall.cli.internal.explain;

import static java.util.stream.Collectors.joining;

import dev.landfall.cli.internal.report.Columns;
import dev.landfall.cli.internal.report.NumberText;
import dev.landfall.cli.internal.report.Printable;
import java.util.ArrayList;
import java.util.List;

/** The explanation for a terminal. The answers to {@code --key} come last, and so stay in view. */
final class ExplanationText {
  private static final String NEW_LINE = System.lineSeparator();

  private ExplanationText() {}

  static String of(List<Explanation> topologies) {
    return topologies.stream().map(ExplanationText::of).collect(joining(NEW_LINE));
  }

  private static String of(Explanation topology) {
    List<String> parts = new ArrayList<>();
    parts.add(
        line("Topology \"" + topology.name() + "\": " + topology.size())
            + line(topology.clusterText()));
    parts.add(components(topology));
    if (!topology.edges().isEmpty()) {
      parts.add(edges(topology));
    }
    if (!topology.keys().isEmpty()) {
      parts.add(topology.keys().stream().map(key -> line(key.sentence())).collect(joining()));
    }
    return String.join(NEW_LINE, parts);
  }

  private static String components(Explanation topology) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("component", "kind", "tasks", "executors", "worker", "tasks by executor"));
    for (ExplainedComponent component : topology.components()) {
      List<String> head =
          List.of(
              component.id(),
              component.kind().toString(),
              NumberText.range(component.tasks()),
              String.valueOf(component.executors().size()));
      for (var place : component.placement().entrySet()) {
        List<String> row = new ArrayList<>(head);
        row.addAll(List.of(place.getKey().toString(), place.getValue()));
        rows.add(row);
        head = List.of("", "", "", "");
      }
    }
    return Columns.align(rows, rows.get(0).size());
  }

  private static String edges(Explanation topology) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        List.of("from", "to", "stream", "Storm grouping", "Flink partitioner", "Beam transform"));
    for (ExplainedEdge edge : topology.edges()) {
      ExplainedSubscription first = edge.subscriptions().get(0);
      rows.add(
          List.of(
              edge.planned().from(),
              edge.planned().to(),
              first.stream().id(),
              first.groupingText(),
              edge.flinkPartitioner(),
              edge.beamText()));
      edge.subscriptions().stream()
          .skip(1)
          .forEach(
              subscription ->
                  rows.add(
                      List.of(
                          "",
                          "",
                          subscription.stream().id(),
                          subscription.groupingText(),
                          "",
                          "")));
    }
    return Columns.align(rows, rows.get(0).size());
  }

  private static String line(String text) {
    return Printable.of(text) + NEW_LINE;
  }
}
