package dev.landfall.internal.executor;

import dev.landfall.internal.worker.ExecutorData;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.storm.Constants;
import org.apache.storm.metric.api.IMetricsConsumer;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Time;
import org.apache.storm.utils.Utils;

/** Sends a task's v1 metrics to the registered consumers. */
@SuppressWarnings("deprecation") // Storm deprecates v1 metrics, but runs them.
final class MetricsReport {
  private MetricsReport() {}

  /** Reads and resets the metrics that the task registered with a period of {@code seconds}. */
  static void send(Task<?> task, ExecutorData data, int seconds) {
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

  private static String hostname() {
    try {
      return Utils.hostname();
    } catch (java.net.UnknownHostException e) {
      return ""; // As Storm reports it.
    }
  }
}
