package dev.landfall.cluster.internal.job;

import dev.landfall.cluster.internal.control.ControlAgent;
import dev.landfall.internal.metrics.MetricsSnapshot;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;

/**
 * Shows the metrics of this TaskManager's workers as Flink's gauges, each under {@code
 * component.ID.task.N}. Each worker sends its values every five seconds.
 */
final class Gauges implements AutoCloseable {
  private static final long PERIOD_SECONDS = 1;

  private final ControlAgent agent;
  private final MetricGroup group;
  private final Set<MetricsSnapshot.Key> registered = new HashSet<>();
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(new ExecutorThreadFactory("landfall-metrics"));
  private volatile Map<MetricsSnapshot.Key, Number> latest = Map.of();

  Gauges(ControlAgent agent, MetricGroup group) {
    this.agent = agent;
    this.group = group;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The timer ends with the thread.
  void start() {
    thread.scheduleWithFixedDelay(this::refresh, 1, PERIOD_SECONDS, TimeUnit.SECONDS);
  }

  @Override
  public void close() {
    thread.shutdownNow();
    agent.stopReading(this);
  }

  /** Flink cannot remove a gauge, so one whose task has moved shows 0. */
  private void refresh() {
    latest = agent.metrics(this);
    for (MetricsSnapshot.Key key : latest.keySet()) {
      if (registered.add(key)) {
        group
            .addGroup("component", key.component())
            .addGroup("task", Integer.toString(key.task()))
            .gauge(key.name(), () -> latest.getOrDefault(key, 0));
      }
    }
  }
}
