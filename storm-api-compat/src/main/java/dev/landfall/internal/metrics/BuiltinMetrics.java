package dev.landfall.internal.metrics;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.metrics2.RateCounter;
import org.apache.storm.metrics2.SimpleGauge;
import org.apache.storm.metrics2.StormMetricRegistry;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.utils.Time;
import org.apache.storm.utils.Utils;

/**
 * Storm's own metrics of one task, such as {@code __emit-count-default}. They are copied from its
 * counts each second, so that a tuple pays nothing for them. For the executor's thread.
 */
final class BuiltinMetrics {
  static final int PERIOD_SECONDS = 1;

  private final TopologyContext context;
  private final StormMetricRegistry registry;
  private final Map<String, RateCounter> counters = new HashMap<>();
  private final Map<String, SimpleGauge<Double>> gauges = new HashMap<>();
  private final Map<GlobalStreamId, Counts> copied = new HashMap<>();
  private long copiedAtMillis = Time.currentTimeMillis();

  BuiltinMetrics(TopologyContext context, StormMetricRegistry registry) {
    this.context = context;
    this.registry = registry;
  }

  /** Whether anything would read them. */
  static boolean areWanted(Map<String, Object> conf) {
    return Stream.of(Config.TOPOLOGY_METRICS_CONSUMER_REGISTER, Config.TOPOLOGY_METRICS_REPORTERS)
        .anyMatch(key -> conf.get(key) instanceof Collection<?> readers && !readers.isEmpty());
  }

  void refresh(RunStats stats, boolean isSpout) {
    double busyMillis = 0;
    for (var each : stats.byStream(List.of(context.getThisTaskId()), Window.ALL_TIME).entrySet()) {
      Counts added = each.getValue().since(copied.getOrDefault(each.getKey(), new Counts()));
      copied.put(each.getKey(), each.getValue());
      String stream = each.getKey().get_streamId();
      String input = isSpout ? stream : each.getKey().get_componentId() + ":" + stream;
      count("__emit-count-" + stream, stream, added.emitted);
      count("__transfer-count-" + stream, stream, added.transferred);
      count("__execute-count-" + input, stream, added.received);
      count("__ack-count-" + input, stream, added.acked);
      count("__fail-count-" + input, stream, added.failed);
      time(
          (isSpout ? "__complete-latency-" : "__process-latency-") + input,
          stream,
          added.ackLatency());
      time("__execute-latency-" + input, stream, added.executeLatency());
      busyMillis +=
          added.received
              * (added.executeLatency().isEmpty() ? each.getValue() : added)
                  .executeLatency()
                  .millis();
    }
    long elapsed = Time.deltaMs(copiedAtMillis);
    copiedAtMillis += elapsed;
    if (!isSpout && elapsed > 0) {
      set("__capacity", Utils.DEFAULT_STREAM_ID, busyMillis / elapsed);
    }
  }

  private void count(String name, String stream, long added) {
    if (added > 0) {
      counters
          .computeIfAbsent(
              name,
              unused ->
                  registry.rateCounter(
                      name,
                      context.getStormId(),
                      context.getThisComponentId(),
                      context.getThisTaskId(),
                      context.getThisWorkerPort(),
                      stream))
          .inc(added);
    }
  }

  private void time(String name, String stream, Counts.Mean samples) {
    if (!samples.isEmpty()) {
      set(name, stream, samples.millis());
    }
  }

  private void set(String name, String stream, double value) {
    gauges
        .computeIfAbsent(
            name,
            unused -> {
              SimpleGauge<Double> gauge = new SimpleGauge<>(value);
              registry.gauge(
                  name,
                  gauge,
                  context.getStormId(),
                  context.getThisComponentId(),
                  stream,
                  context.getThisTaskId(),
                  context.getThisWorkerPort());
              return gauge;
            })
        .set(value);
  }
}
