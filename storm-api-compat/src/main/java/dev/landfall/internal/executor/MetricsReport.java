package dev.landfall.internal.executor;

import dev.landfall.internal.worker.ExecutorData;
import dev.landfall.internal.worker.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.storm.Config;
import org.apache.storm.Constants;
import org.apache.storm.metric.api.IMetricsConsumer;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Time;
import org.apache.storm.utils.Utils;

/**
 * Sends a task's v1 metrics to the registered consumers, and its v2 metrics if the conf says so.
 */
@SuppressWarnings("deprecation") // Storm deprecates v1 metrics, but runs them.
final class MetricsReport {
  private MetricsReport() {}

  /** Returns the periods, in seconds, at which an executor has something to report. */
  static Set<Integer> periods(ExecutorData data, Map<String, Object> conf) {
    Set<Integer> periods = new TreeSet<>(data.metrics().keySet());
    v2Period(conf).ifPresent(periods::add);
    return periods;
  }

  /** Reads and resets the metrics that the task registered with a period of {@code seconds}. */
  static void send(Task<?> task, ExecutorData data, int seconds, Worker worker) {
    List<IMetricsConsumer.DataPoint> points = new ArrayList<>();
    data.metrics()
        .getOrDefault(seconds, Map.of())
        .getOrDefault(task.id, Map.of())
        .forEach(
            (name, metric) -> {
              Object value = metric.getValueAndReset();
              if (value != null) {
                points.add(new IMetricsConsumer.DataPoint(name, value, metric.getDimensions()));
              }
            });
    if (v2Period(task.context.getConf()).equals(Optional.of(seconds))) {
      points.addAll(worker.v2Points(task.id, task));
    }
    if (points.isEmpty()) {
      return;
    }
    TopologyContext context = task.context;
    List<Object> values =
        new Values(
            new IMetricsConsumer.TaskInfo(
                hostname(),
                context.getThisWorkerPort(),
                context.getThisComponentId(),
                task.id,
                Time.currentTimeSecs(),
                seconds),
            points);
    OutStream stream = task.stream(Constants.METRICS_STREAM_ID, null);
    task.outbox.lock();
    try {
      stream.route(values, null).forEach(consumer -> stream.add(consumer, values));
    } finally {
      task.outbox.unlock();
    }
  }

  private static Optional<Integer> v2Period(Map<String, Object> conf) {
    return Optional.of(
            ObjectReader.getInt(conf.get(Config.TOPOLOGY_V2_METRICS_TICK_INTERVAL_SECONDS), 60))
        .filter(
            unused ->
                ObjectReader.getBoolean(conf.get(Config.TOPOLOGY_ENABLE_V2_METRICS_TICK), false));
  }

  private static String hostname() {
    try {
      return Utils.hostname();
    } catch (java.net.UnknownHostException e) {
      return ""; // As Storm reports it.
    }
  }
}
