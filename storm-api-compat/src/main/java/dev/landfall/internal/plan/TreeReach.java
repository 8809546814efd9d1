package dev.landfall.internal.plan;

import static java.util.stream.Collectors.toSet;

import dev.landfall.internal.routing.Grouping;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.storm.utils.Utils;

/** Tells through which workers the tuples of a spout's trees can pass. */
public final class TreeReach {
  private TreeReach() {}

  /** Returns those workers, the spout's own among them. */
  public static Set<Integer> workersOf(Plan plan, ExecutorSpec spout) {
    Set<ExecutorSpec> reached = new HashSet<>(Set.of(spout));
    Deque<ExecutorSpec> open = new ArrayDeque<>(reached);
    while (!open.isEmpty()) {
      ExecutorSpec sender = open.remove();
      plan.edges().stream()
          // What Storm's own bolts get, such as metrics, is in no tree.
          .filter(edge -> edge.from().equals(sender.component()) && !Utils.isSystemId(edge.to()))
          .flatMap(edge -> receivers(plan, edge, sender).stream())
          .filter(reached::add)
          .forEach(open::add);
    }
    return reached.stream().map(ExecutorSpec::worker).collect(toSet());
  }

  private static List<ExecutorSpec> receivers(Plan plan, Edge edge, ExecutorSpec sender) {
    List<ExecutorSpec> all = plan.component(edge.to()).executors();
    if (edge.isOnly(Grouping.Global.class)) {
      return List.of(all.get(0));
    }
    List<ExecutorSpec> local =
        all.stream().filter(each -> each.worker() == sender.worker()).toList();
    return edge.isOnly(Grouping.LocalOrShuffle.class) && !local.isEmpty() ? local : all;
  }
}
