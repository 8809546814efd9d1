package dev.landfall.cluster.internal.job;

import dev.landfall.internal.executor.Readings;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.flink.metrics.MetricGroup;

/** Shows readings as Flink's gauges, each under {@code component.ID.task.N}. */
final class Gauges {
  private final MetricGroup group;
  private final Set<Readings.Key> registered = new HashSet<>();
  private volatile Map<Readings.Key, Number> latest = Map.of();

  Gauges(MetricGroup group) {
    this.group = group;
  }

  /** Flink cannot remove a gauge, so one whose task has moved shows 0. */
  void show(Map<Readings.Key, Number> readings) {
    latest = readings;
    for (Readings.Key key : readings.keySet()) {
      if (registered.add(key)) {
        group
            .addGroup("component", key.component())
            .addGroup("task", Integer.toString(key.task()))
            .gauge(key.name(), () -> latest.getOrDefault(key, 0));
      }
    }
  }
}
