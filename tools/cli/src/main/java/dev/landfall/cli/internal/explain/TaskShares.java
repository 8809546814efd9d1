package dev.landfall.cli.internal.explain;

import dev.landfall.internal.metrics.RunStats;
import dev.landfall.internal.metrics.Window;
import dev.landfall.internal.plan.Plan;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.apache.storm.generated.GlobalStreamId;

/**
 * How many tuples each receiving task has executed from one edge. Every run keeps these counts.
 *
 * @param mayBeUneven whether the edge is not meant to spread work
 */
public record TaskShares(List<Integer> tasks, List<Long> tuples, boolean mayBeUneven) {
  static final double SKEW = 1.5;

  /** A task that exceeds the even share by fewer tuples than this is not counted as hot. */
  private static final int LEAD_TUPLES = 10;

  static TaskShares of(Plan plan, ExplainedEdge edge, RunStats stats) {
    List<GlobalStreamId> streams =
        edge.mainSubscriptions().stream()
            .map(subscription -> subscription.stream().globalId())
            .toList();
    return of(
        plan,
        edge,
        task -> stats.total(List.of(task), Window.ALL_TIME, streams::contains).received);
  }

  public static TaskShares of(Plan plan, ExplainedEdge edge, Function<Integer, Long> tuplesOfTask) {
    List<Integer> tasks = plan.component(edge.planned().to()).tasks();
    return new TaskShares(
        tasks,
        tasks.stream().map(tuplesOfTask).toList(),
        edge.isControl()
            || edge.mainSubscriptions().stream().allMatch(ExplainedSubscription::isGlobal));
  }

  public long total() {
    return tuples.stream().mapToLong(Long::longValue).sum();
  }

  long most() {
    return Collections.max(tuples);
  }

  double even() {
    return (double) total() / tasks.size();
  }

  /** Whether a task with {@code count} tuples has far more than its share. */
  boolean isHot(long count) {
    return !mayBeUneven && count >= SKEW * even() && count >= even() + LEAD_TUPLES;
  }

  public boolean isSkewed() {
    return isHot(most());
  }

  public String skewText() {
    return String.format(
        Locale.ROOT, "task %d: %.1f×", tasks.get(tuples.indexOf(most())), most() / even());
  }
}
