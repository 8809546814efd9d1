package dev.landfall.conformance.internal.probe;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.base.BaseWindowedBolt;
import org.apache.storm.windowing.TupleWindow;
import org.jspecify.annotations.Nullable;

/** A windowed bolt that records the first values of each window's tuples, as {@code window}. */
public final class ProbeWindow extends BaseWindowedBolt {
  private transient @Nullable TraceWriter journal;

  @Override
  public void prepare(
      Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
    journal = TraceWriter.of(conf, context);
  }

  @Override
  public void execute(TupleWindow window) {
    requireNonNull(journal)
        .note("window", window.get().stream().map(tuple -> tuple.getValue(0)).toList());
  }
}
