package dev.landfall.internal.executor;

import dev.landfall.internal.metrics.Counts;
import dev.landfall.internal.metrics.RunStats;
import dev.landfall.internal.metrics.Window;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.storm.metric.api.IMetricsConsumer;
import org.apache.storm.utils.Utils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The metrics of a host's tasks, for an engine's own metric system. */
public final class MetricsSnapshot {
  private static final Logger LOG = LoggerFactory.getLogger(MetricsSnapshot.class);

  /** Names one number. The names of the user's own metrics start with {@code user_}. */
  public record Key(String component, int task, String name) {}

  private MetricsSnapshot() {}

  public static Map<Key, Number> of(TopologyRuntime runtime) {
    Map<Key, Number> all = new HashMap<>();
    for (Executor executor : runtime.executors()) {
      ExecutorLoop<?> loop = executor.loop();
      if (loop != null) {
        for (int task : executor.spec().tasks()) {
          BiConsumer<String, Number> out =
              (name, value) -> all.put(new Key(executor.spec().component(), task, name), value);
          readCounts(loop, task, out);
          readUsers(loop, task, out);
        }
      }
    }
    return all;
  }

  private static void readCounts(ExecutorLoop<?> loop, int task, BiConsumer<String, Number> out) {
    RunStats stats = loop.runtime.state().stats();
    Counts total = stats.total(List.of(task));
    Counts recent = stats.total(List.of(task), Window.TEN_MINUTES, any -> true);
    out.accept("emitted", total.emitted);
    out.accept("acked", total.acked);
    out.accept("failed", total.failed);
    if (loop instanceof SpoutLoop spout) {
      // An executor's tasks share one ledger, and a sum over tasks must count it once.
      out.accept("pending", task == loop.executor.spec().firstTask() ? spout.pendingCount() : 0);
      out.accept("completeLatency", recent.ackLatency().millis());
    } else {
      out.accept("executed", total.received);
      out.accept("executeLatency", recent.executeLatency().millis());
      out.accept("processLatency", recent.ackLatency().millis());
      out.accept("capacity", stats.capacity(List.of(task), stats.secondsCounted(task)));
    }
  }

  private static void readUsers(ExecutorLoop<?> loop, int task, BiConsumer<String, Number> out) {
    loop.v1Values
        .getOrDefault(task, Map.of())
        .forEach((name, value) -> out.accept("user_" + name, value));
    try {
      for (IMetricsConsumer.DataPoint point : loop.worker.v2Points(task, MetricsSnapshot.class)) {
        if (!Utils.isSystemId(point.name) && point.value instanceof Number value) {
          out.accept("user_" + point.name, value);
        }
      }
    } catch (RuntimeException e) {
      LOG.debug("A gauge of task {} threw", task, e);
    }
  }
}
