package dev.landfall.internal.metrics;

import dev.landfall.internal.plan.ExecutorSpec;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.worker.ExecutorData;
import dev.landfall.internal.worker.Worker;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.apache.storm.Config;
import org.apache.storm.metric.api.IMetricsConsumer;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Time;
import org.apache.storm.utils.Utils;

/**
 * Keeps one executor's metrics current, and sends them to the registered consumers: v1 metrics, and
 * v2 metrics if the conf says so. The first executor of each worker also reports for the worker's
 * {@code __system} task.
 */
@SuppressWarnings("deprecation") // Storm deprecates v1 metrics, but runs them.
public final class MetricsReporter {
  /** {@code sender} is the task that emits for {@code context}. */
  private record Source(TopologyContext context, ExecutorData data, int sender) {}

  private final Plan plan;
  private final ExecutorSpec executor;
  private final Map<String, Object> conf;
  private final Worker worker;
  private final RunStats stats;
  private final GaugeReader gauges;
  private final List<Source> sources = new ArrayList<>();
  private final List<BuiltinMetrics> builtins = new ArrayList<>();

  /** The latest numbers that v1 metrics gave, by task and name. */
  private final Map<Integer, Map<String, Number>> v1Values = new ConcurrentHashMap<>();

  public MetricsReporter(
      Plan plan, ExecutorSpec executor, Map<String, Object> conf, Worker worker, RunStats stats) {
    this.plan = plan;
    this.executor = executor;
    this.conf = conf;
    this.worker = worker;
    this.stats = stats;
    gauges = new GaugeReader(Duration.ofSeconds(v2Interval()));
  }

  /**
   * Call it once the tasks are open, as they register their metrics while they open. Returns the
   * periods, in seconds, at which to call {@link #send}.
   */
  public Set<Integer> start(List<TopologyContext> tasks, ExecutorData data) {
    tasks.forEach(task -> sources.add(new Source(task, data, task.getThisTaskId())));
    if (BuiltinMetrics.areWanted(conf)) {
      tasks.forEach(task -> builtins.add(new BuiltinMetrics(task, worker.metrics())));
      if (mayReportForWorker()) {
        ExecutorData system = new ExecutorData();
        worker
            .claimSystemTask(system)
            .ifPresent(context -> sources.add(new Source(context, system, executor.firstTask())));
      }
    }
    return periods();
  }

  /**
   * Returns the tasks' present values, given the trees that they wait for. Any thread may call it.
   */
  public Map<MetricsSnapshot.Key, Number> snapshot(int pendingTrees) {
    MetricsSnapshot snapshot = new MetricsSnapshot(executor, stats);
    if (isSpout()) {
      snapshot.addSpoutCounts(pendingTrees);
    } else {
      snapshot.addBoltCounts();
    }
    snapshot.addUserMetrics(v1Values, worker.metrics(), gauges);
    return snapshot.values();
  }

  private boolean isSpout() {
    return plan.component(executor.component()).isSpout();
  }

  /**
   * No metrics consumer subscribes to another. So a consumer's executor reports for the worker only
   * if the worker has no other executor, and then only the v2 reporters see those metrics.
   */
  private boolean mayReportForWorker() {
    return !Utils.isSystemId(executor.component())
        || plan.components().stream()
            .filter(component -> !Utils.isSystemId(component.id()))
            .flatMap(component -> component.executors().stream())
            .noneMatch(other -> other.worker() == executor.worker());
  }

  private Set<Integer> periods() {
    Set<Integer> periods = new TreeSet<>();
    sources.forEach(source -> periods.addAll(source.data().metrics().keySet()));
    v2Period().ifPresent(periods::add);
    if (!builtins.isEmpty()) {
      periods.add(BuiltinMetrics.PERIOD_SECONDS);
    }
    return periods;
  }

  /**
   * Reads and resets the metrics that were registered with a period of {@code seconds}.
   *
   * @param emitterOf is asked before a task's metrics are read, and returns that task's emit
   */
  public void send(int seconds, IntFunction<Consumer<List<Object>>> emitterOf) {
    if (seconds == BuiltinMetrics.PERIOD_SECONDS) {
      builtins.forEach(each -> each.refresh(stats, isSpout()));
    }
    for (Source source : sources) {
      Consumer<List<Object>> emit = emitterOf.apply(source.sender());
      List<IMetricsConsumer.DataPoint> points = read(source, seconds);
      if (!points.isEmpty()) {
        TopologyContext context = source.context();
        emit.accept(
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
      points.addAll(V2DataPoints.of(worker.metrics(), task, this));
    }
    return points;
  }

  private void keep(int task, String name, Object value) {
    if (value instanceof Number number) {
      v1Values.computeIfAbsent(task, unused -> new ConcurrentHashMap<>()).put(name, number);
    } else if (value instanceof Map<?, ?> parts) {
      parts.forEach((part, each) -> keep(task, name + "." + part, each));
    }
  }

  private int v2Interval() {
    return ObjectReader.getInt(conf.get(Config.TOPOLOGY_V2_METRICS_TICK_INTERVAL_SECONDS), 60);
  }

  private Optional<Integer> v2Period() {
    return Optional.of(v2Interval())
        .filter(
            unused ->
                ObjectReader.getBoolean(conf.get(Config.TOPOLOGY_ENABLE_V2_METRICS_TICK), false));
  }

  private static String hostname() {
    try {
      return Utils.hostname();
    } catch (UnknownHostException e) {
      return ""; // As Storm reports it.
    }
  }
}
