package org.apache.storm.metric;

import com.codahale.metrics.Gauge;
import com.codahale.metrics.Histogram;
import com.codahale.metrics.Meter;
import com.codahale.metrics.MetricRegistry;
import com.codahale.metrics.MetricSet;
import com.codahale.metrics.Reservoir;
import com.codahale.metrics.Timer;
import dev.landfall.internal.nimbus.Unsupported;
import java.util.Map;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/**
 * The registry that a test hands from its {@code LocalCluster} to a {@code LocalDRPC}. It holds
 * only what the test registers. For a name that is taken, each call returns the metric that has it.
 */
@NullMarked
public class StormMetricsRegistry {
  private final MetricRegistry metrics = new MetricRegistry();

  public Meter registerMeter(String name) {
    return registerMeter(name, new Meter());
  }

  public Meter registerMeter(String name, Meter meter) {
    return metrics.meter(name, () -> meter);
  }

  public Timer registerTimer(String name) {
    return metrics.timer(name);
  }

  public Histogram registerHistogram(String name) {
    return metrics.histogram(name);
  }

  public Histogram registerHistogram(String name, Reservoir reservoir) {
    return metrics.histogram(name, () -> new Histogram(reservoir));
  }

  public <V> Gauge<V> registerGauge(String name, Gauge<V> gauge) {
    return metrics.gauge(name, () -> gauge);
  }

  public void registerAll(MetricSet set) {
    metrics.registerAll(set);
  }

  public void removeAll(MetricSet set) {
    set.getMetrics().keySet().forEach(metrics::remove);
  }

  /** Returns null if no meter has that name. */
  public @Nullable Meter getMeter(String name) {
    return metrics.getMeters().get(name);
  }

  /** Is not offered. */
  public void startMetricsReporters(Map<String, Object> daemonConf) {
    throw new Unsupported(
        "startMetricsReporters",
        "Storm's daemons do not run. Report a topology's metrics with topology.metrics.reporters.");
  }

  /** Does nothing, since no reporter has started. */
  public void stopMetricsReporters() {}
}
