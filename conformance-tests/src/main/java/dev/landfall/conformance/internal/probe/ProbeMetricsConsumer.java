package dev.landfall.conformance.internal.probe;

import static java.util.Objects.requireNonNull;

import dev.landfall.conformance.internal.trace.ValueText;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.storm.metric.api.IMetricsConsumer;
import org.apache.storm.task.IErrorReporter;
import org.apache.storm.task.TopologyContext;
import org.jspecify.annotations.Nullable;

/** Records the rules' own metrics, and the name of any metric about an acker's stream. */
public final class ProbeMetricsConsumer implements IMetricsConsumer {
  /** The name of the metric to record. */
  public static final String METRIC = "seen";

  private @Nullable TraceWriter journal;

  @Override
  public void prepare(
      Map<String, Object> conf, Object argument, TopologyContext context, IErrorReporter errors) {
    journal = TraceWriter.of(conf, context);
  }

  @Override
  public void handleDataPoints(TaskInfo source, Collection<DataPoint> points) {
    TraceWriter out = requireNonNull(journal);
    points.stream()
        .filter(point -> point.name.contains("__ack_"))
        .forEach(point -> out.note("acker metric", point.name));
    points.stream()
        .filter(point -> point.name.matches("(counter|gauge|meter|histogram|timer)\\b.*"))
        .forEach(
            point -> out.record("v2 point", List.of(point.name, ValueText.typed(point.value))));
    points.stream()
        .filter(point -> point.name.equals(METRIC))
        .forEach(
            point ->
                out.record(
                    "metric",
                    List.of(point.value, source.srcComponentId, source.updateIntervalSecs)));
  }

  @Override
  public void cleanup() {}
}
