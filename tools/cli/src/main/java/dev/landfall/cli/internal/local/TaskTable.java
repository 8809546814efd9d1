package dev.landfall.cli.internal.local;

import dev.landfall.cli.internal.report.Columns;
import dev.landfall.cli.internal.report.Printable;
import dev.landfall.internal.metrics.Counts;
import dev.landfall.internal.metrics.RunStats;
import dev.landfall.internal.plan.Component;
import dev.landfall.internal.plan.Edge;
import dev.landfall.internal.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.storm.utils.Utils;

/**
 * The table that {@code local} prints at its end: what each task received, emitted, acked and
 * failed.
 */
final class TaskTable {
  private static final int TEXT_COLUMNS = 2;

  private TaskTable() {}

  static String of(Plan plan, RunStats stats) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("component", "grouping", "task", "received", "emitted", "acked", "failed"));
    for (Component component : plan.components()) {
      if (Utils.isSystemId(component.id())) {
        continue;
      }
      String input =
          component.isSpout()
              ? "(spout)"
              : plan.edges().stream()
                  .filter(edge -> edge.to().equals(component.id()))
                  .map(Edge::groupingName)
                  .distinct()
                  .collect(Collectors.joining(", "));
      for (int task : component.tasks()) {
        rows.add(row(component.id(), input, String.valueOf(task), stats.total(List.of(task))));
      }
      if (component.tasks().size() > 1) {
        rows.add(row(component.id(), input, "all", stats.total(component.tasks())));
      }
    }
    return "%nTopology \"%s\"%n%s"
        .formatted(Printable.of(plan.submission().name()), Columns.align(rows, TEXT_COLUMNS));
  }

  private static List<String> row(String component, String input, String task, Counts counts) {
    Stream<String> numbers =
        LongStream.of(counts.received, counts.emitted, counts.acked, counts.failed)
            .mapToObj(count -> String.format(Locale.ROOT, "%,d", count));
    return Stream.concat(Stream.of(component, input, task), numbers).toList();
  }
}
