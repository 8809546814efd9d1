package dev.landfall.cli.internal.explain;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.landfall.cli.internal.report.NumberText;
import dev.landfall.internal.plan.Component;
import dev.landfall.internal.plan.ExecutorSpec;
import dev.landfall.internal.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * A component of the user's, or one of Storm's that only reserves task ids: the acker or the event
 * logger.
 */
public record ExplainedComponent(String id, Kind kind, List<ExecutorSpec> executors) {
  public enum Kind {
    SPOUT,
    BOLT,
    /** Has its task ids and its place in a worker as on Storm, but does not run. */
    RESERVED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  static List<ExplainedComponent> allOf(Plan plan) {
    Map<String, List<ExecutorSpec>> others =
        plan.executors().stream()
            .collect(groupingBy(ExecutorSpec::component, TreeMap::new, toList()));
    List<ExplainedComponent> components = new ArrayList<>();
    for (Component each : plan.components()) {
      components.add(
          new ExplainedComponent(
              each.id(), each.isSpout() ? Kind.SPOUT : Kind.BOLT, each.executors()));
      others.remove(each.id());
    }
    others.forEach(
        (id, executors) -> components.add(new ExplainedComponent(id, Kind.RESERVED, executors)));
    return List.copyOf(components);
  }

  public boolean runs() {
    return kind != Kind.RESERVED;
  }

  public List<Integer> tasks() {
    return executors.stream().flatMap(executor -> executor.tasks().stream()).toList();
  }

  /** By worker, the tasks of each executor there, as in {@code [2-3] [6-7]}. */
  Map<Integer, String> placement() {
    return executors.stream()
        .collect(
            groupingBy(
                ExecutorSpec::worker,
                TreeMap::new,
                mapping(executor -> "[" + NumberText.range(executor.tasks()) + "]", joining(" "))));
  }
}
