package dev.landfall.cli.internal.explain;

import dev.landfall.internal.metrics.RunStats;
import dev.landfall.internal.metrics.Window;
import dev.landfall.internal.plan.Plan;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.apache.storm.generated.GlobalStreamId;

/**
 * How many tuples each receiving task has executed from one edge. Every run keeps these counts.
 *
 * @param mayBeUneven whether the edge is not meant to spread work
 */
record Shares(List<Integer> tasks, List<Long> tuples, boolean mayBeUneven) {
  static final double SKEW = 1.5;

  /** A smaller lead over the even share says nothing. */
  private static final int LEAD_TUPLES = 10;

  static Shares of(Plan plan, Link link, RunStats stats) {
    List<GlobalStreamId> streams =
        link.mainFlows().stream().map(flow -> flow.stream().globalId()).toList();
    List<Integer> tasks = plan.component(link.edge().to()).tasks();
    return new Shares(
        tasks,
        tasks.stream()
            .map(task -> stats.total(List.of(task), Window.ALL_TIME, streams::contains).received)
            .toList(),
        link.isControl() || link.mainFlows().stream().allMatch(Flow::isGlobal));
  }

  long total() {
    return tuples.stream().mapToLong(Long::longValue).sum();
  }

  long most() {
    return Collections.max(tuples);
  }

  double even() {
    return (double) total() / tasks.size();
  }

  /** Whether a task with that many has far more than its share. */
  boolean isHot(long count) {
    return !mayBeUneven && count >= SKEW * even() && count >= even() + LEAD_TUPLES;
  }

  boolean isSkewed() {
    return isHot(most());
  }

  String skewWords() {
    return String.format(
        Locale.ROOT, "task %d: %.1f×", tasks.get(tuples.indexOf(most())), most() / even());
  }
}
