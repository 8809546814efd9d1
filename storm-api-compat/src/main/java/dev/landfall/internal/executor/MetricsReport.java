package dev.landfall.internal.executor;

import dev.landfall.internal.metrics.BuiltinMetrics;
import dev.landfall.internal.plan.ExecutorSpec;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.worker.ExecutorData;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.storm.Config;
import org.apache.storm.Constants;
import org.apache.storm.metric.api.IMetricsConsumer;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Time;
import org.apache.storm.utils.Utils;

/**
 * Keeps one executor's metrics current, and sends them to the registered consumers: v1 metrics, and
 * v2 metrics if the conf says so. The first executor of each worker also speaks for the worker's
 * {@code __system} task.
 */
@SuppressWarnings("deprecation") // Storm deprecates v1 metrics, but runs them.
final class MetricsReport {
  private record Source(TopologyContext context, ExecutorData data, Task<?> sender) {}

  private final ExecutorLoop<?> loop;
  private final List<Source> sources = new ArrayList<>();
  private final List<BuiltinMetrics> builtins = new ArrayList<>();

  /** The tasks must be open, as they register their metrics then. */
  MetricsReport(ExecutorLoop<?> loop, ExecutorData data) {
    this.loop = loop;
    loop.tasks.forEach(task -> sources.add(new Source(task.context, data, task)));
    if (BuiltinMetrics.areWanted(loop.conf)) {
      loop.tasks.forEach(
          task -> builtins.add(new BuiltinMetrics(task.context, loop.worker.metrics())));
      if (maySpeakForWorker(loop.executor.spec(), loop.runtime.plan())) {
        ExecutorData system = new ExecutorData();
        loop.worker
            .claimSystemTask(system)
            .ifPresent(context -> sources.add(new Source(context, system, loop.tasks.get(0))));
      }
    }
  }

  /** No consumer subscribes to a consumer, so one speaks only if it is alone, for the reporters. */
  private static boolean maySpeakForWorker(ExecutorSpec own, Plan plan) {
    return !Utils.isSystemId(own.component())
        || plan.components().stream()
            .filter(component -> !Utils.isSystemId(component.id()))
            .flatMap(component -> component.executors().stream())
            .noneMatch(other -> other.worker() == own.worker());
  }

  /** Returns the periods, in seconds, at which to call {@link #send}. */
  Set<Integer> periods() {
    Set<Integer> periods = new TreeSet<>();
    sources.forEach(source -> periods.addAll(source.data().metrics().keySet()));
    v2Period().ifPresent(periods::add);
    if (!builtins.isEmpty()) {
      periods.add(BuiltinMetrics.PERIOD_SECONDS);
    }
    return periods;
  }

  /** Reads and resets the metrics that were registered with a period of {@code seconds}. */
  void send(int seconds) {
    if (seconds == BuiltinMetrics.PERIOD_SECONDS) {
      builtins.forEach(
          each -> each.refresh(loop.runtime.state().stats(), loop instanceof SpoutLoop));
    }
    for (Source source : sources) {
      Task<?> sender = loop.task(source.sender().id);
      List<IMetricsConsumer.DataPoint> points = read(source, seconds);
      if (!points.isEmpty()) {
        TopologyContext context = source.context();
        emit(
            sender,
            new Values(
                new IMetricsConsumer.TaskInfo(
                    hostname(),
                    context.getThisWorkerPort(),
                    context.getThisComponentId(),
                    context.getThisTaskId(),
                    Time.currentTimeSecs(),
                    seconds),
                points));
      }
    }
  }

  private List<IMetricsConsumer.DataPoint> read(Source source, int seconds) {
    int task = source.context().getThisTaskId();
    List<IMetricsConsumer.DataPoint> points = new ArrayList<>();
    source
        .data()
        .metrics()
        .getOrDefault(seconds, Map.of())
        .getOrDefault(task, Map.of())
        .forEach(
            (name, metric) -> {
              Object value = metric.getValueAndReset();
              if (value != null) {
                keep(task, name, value);
                points.add(new IMetricsConsumer.DataPoint(name, value, metric.getDimensions()));
              }
            });
    if (v2Period().equals(Optional.of(seconds))) {
      points.addAll(loop.worker.v2Points(task, this));
    }
    return points;
  }

  private void keep(int task, String name, Object value) {
    if (value instanceof Number number) {
      loop.v1Values.computeIfAbsent(task, unused -> new ConcurrentHashMap<>()).put(name, number);
    } else if (value instanceof Map<?, ?> parts) {
      parts.forEach((part, each) -> keep(task, name + "." + part, each));
    }
  }

  private static void emit(Task<?> task, List<Object> values) {
    OutStream stream = task.stream(Constants.METRICS_STREAM_ID, null);
    task.outbox.lock();
    try {
      stream.route(values, null).forEach(consumer -> stream.add(consumer, values));
    } finally {
      task.outbox.unlock();
    }
  }

  private Optional<Integer> v2Period() {
    return Optional.of(
            ObjectReader.getInt(
                loop.conf.get(Config.TOPOLOGY_V2_METRICS_TICK_INTERVAL_SECONDS), 60))
        .filter(
            unused ->
                ObjectReader.getBoolean(
                    loop.conf.get(Config.TOPOLOGY_ENABLE_V2_METRICS_TICK), false));
  }

  private static String hostname() {
    try {
      return Utils.hostname();
    } catch (UnknownHostException e) {
      return ""; // As Storm reports it.
    }
  }
}
