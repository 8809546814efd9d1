package dev.landfall.conformance.internal.probe;

import static java.util.Objects.requireNonNull;

import com.codahale.metrics.MetricRegistry;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.storm.metrics2.reporters.StormReporter;
import org.jspecify.annotations.Nullable;

/** A v2 reporter that records each value of a counter once, and the name of each gauge. */
public final class ProbeReporter implements StormReporter {
  private final Set<List<Object>> recorded = new HashSet<>();
  private @Nullable ScheduledExecutorService timer;
  private Runnable report = () -> {};

  @Override
  @SuppressWarnings("deprecation") // Its successor calls it.
  public void prepare(MetricRegistry registry, Map<String, Object> conf, Map<String, Object> own) {
    TraceWriter journal = TraceWriter.of(conf, "reporter", 0);
    report =
        () -> {
          registry
              .getCounters()
              .forEach(
                  (name, counter) -> once(journal, "counter", List.of(name, counter.getCount())));
          registry.getGauges().keySet().forEach(name -> once(journal, "gauge", List.of(name)));
        };
  }

  @Override
  public void start() {
    timer = Executors.newSingleThreadScheduledExecutor();
    var unused = timer.scheduleWithFixedDelay(report, 0, 200, TimeUnit.MILLISECONDS);
  }

  @Override
  public void stop() {
    requireNonNull(timer).shutdownNow();
  }

  @Override
  public void close() {
    stop();
  }

  private void once(TraceWriter journal, String kind, List<Object> details) {
    if (recorded.add(details)) {
      journal.record(kind, details);
    }
  }
}
