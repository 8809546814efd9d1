package dev.landfall.internal.metrics;

import com.codahale.metrics.Gauge;
import com.codahale.metrics.Metered;
import com.codahale.metrics.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.storm.metric.api.IMetricsConsumer.DataPoint;
import org.apache.storm.metrics2.PerReporterGauge;
import org.apache.storm.metrics2.StormMetricRegistry;

/** A task's v2 metrics under the names that a v1 consumer knows them by. */
final class V2DataPoints {
  private static final double NANOS_PER_MILLI = 1e6;
  private static final Map<String, Double> QUANTILES =
      new TreeMap<>(
          Map.of("p50", .5, "p75", .75, "p95", .95, "p98", .98, "p99", .99, "p999", .999));

  private final List<DataPoint> points = new ArrayList<>();

  private V2DataPoints() {}

  /** {@code reader} stands for one executor, towards gauges that keep a value for each reader. */
  static List<DataPoint> of(StormMetricRegistry registry, int task, Object reader) {
    List<DataPoint> points = new ArrayList<>();
    registry
        .getTaskGauges(task)
        .forEach(
            (name, gauge) ->
                read(gauge, reader).ifPresent(value -> points.add(new DataPoint(name, value))));
    points.addAll(withoutGauges(registry, task));
    return points;
  }

  static Optional<Number> read(Gauge<?> gauge, Object reader) {
    Object value =
        gauge instanceof PerReporterGauge<?> own
            ? own.getValueForReporter(reader)
            : gauge.getValue();
    return value instanceof Number number ? Optional.of(number) : Optional.empty();
  }

  /** Returns those that are only counted, and so never block. */
  static List<DataPoint> withoutGauges(StormMetricRegistry registry, int task) {
    V2DataPoints all = new V2DataPoints();
    registry
        .getTaskCounters(task)
        .forEach((name, counter) -> all.points.add(new DataPoint(name, counter.getCount())));
    registry
        .getTaskHistograms(task)
        .forEach(
            (name, histogram) -> {
              all.addDistribution(name, histogram.getSnapshot());
              all.add(name, "count", histogram.getCount());
            });
    registry.getTaskMeters(task).forEach(all::addRates);
    registry
        .getTaskTimers(task)
        .forEach(
            (name, timer) -> {
              all.addDistribution(name, timer.getSnapshot());
              all.addRates(name, timer);
            });
    return all.points;
  }

  /** Storm takes the values for nanoseconds and reports milliseconds, for a histogram too. */
  private void addDistribution(String name, Snapshot values) {
    Map.<String, Number>of(
            "min",
            values.getMin(),
            "max",
            values.getMax(),
            "mean",
            values.getMean(),
            "stddev",
            values.getStdDev())
        .forEach((part, value) -> add(name, part, value.doubleValue() / NANOS_PER_MILLI));
    QUANTILES.forEach(
        (part, quantile) -> add(name, part, values.getValue(quantile) / NANOS_PER_MILLI));
  }

  private void addRates(String name, Metered meter) {
    Map.<String, Number>of(
            "count",
            meter.getCount(),
            "mean_rate",
            meter.getMeanRate(),
            "m1_rate",
            meter.getOneMinuteRate(),
            "m5_rate",
            meter.getFiveMinuteRate(),
            "m15_rate",
            meter.getFifteenMinuteRate())
        .forEach((part, value) -> add(name, part, value));
  }

  private void add(String name, String part, Number value) {
    points.add(new DataPoint(name + "." + part, value));
  }
}
