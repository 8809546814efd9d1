package dev.landfall.internal.metrics;

import dev.landfall.internal.plan.ExecutorSpec;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.metric.api.IMetricsConsumer;
import org.apache.storm.metrics2.StormMetricRegistry;
import org.apache.storm.utils.Utils;

/** The present values of one executor's metrics, for an engine's own metric system. */
public final class MetricsSnapshot {

  /** Names one number. The names of the user's own metrics start with {@code user_}. */
  public record Key(String component, int task, String name) implements Serializable {}

  private final ExecutorSpec executor;
  private final RunStats stats;
  private final Map<Key, Number> values = new HashMap<>();

  MetricsSnapshot(ExecutorSpec executor, RunStats stats) {
    this.executor = executor;
    this.stats = stats;
  }

  Map<Key, Number> values() {
    return values;
  }

  void addSpoutCounts(int pendingTrees) {
    for (int task : executor.tasks()) {
      addTotals(task, stats.total(List.of(task)));
      // An executor's tasks share one ledger, and a sum over tasks must count it once.
      add(task, "pending", task == executor.firstTask() ? pendingTrees : 0);
      add(task, "completeLatency", recent(task).ackLatency().millis());
    }
  }

  void addBoltCounts() {
    for (int task : executor.tasks()) {
      Counts total = stats.total(List.of(task));
      Counts recent = recent(task);
      addTotals(task, total);
      add(task, "executed", total.received);
      add(task, "executeLatency", recent.executeLatency().millis());
      add(task, "processLatency", recent.ackLatency().millis());
      add(task, "capacity", stats.capacity(List.of(task), stats.secondsCounted(task)));
    }
  }

  void addUserMetrics(
      Map<Integer, Map<String, Number>> v1ByTask, StormMetricRegistry v2, GaugeReader gauges) {
    for (int task : executor.tasks()) {
      v1ByTask
          .getOrDefault(task, Map.of())
          .forEach((name, value) -> add(task, "user_" + name, value));
      for (IMetricsConsumer.DataPoint point : V2DataPoints.withoutGauges(v2, task)) {
        if (!Utils.isSystemId(point.name) && point.value instanceof Number value) {
          add(task, "user_" + point.name, value);
        }
      }
      gauges.read(v2, task).forEach((name, value) -> add(task, "user_" + name, value));
    }
  }

  private void addTotals(int task, Counts total) {
    add(task, "emitted", total.emitted);
    add(task, "acked", total.acked);
    add(task, "failed", total.failed);
  }

  private Counts recent(int task) {
    return stats.total(List.of(task), Window.TEN_MINUTES, any -> true);
  }

  private void add(int task, String name, Number value) {
    values.put(new Key(executor.component(), task, name), value);
  }
}
