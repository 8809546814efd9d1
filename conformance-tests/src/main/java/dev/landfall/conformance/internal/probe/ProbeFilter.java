package dev.landfall.conformance.internal.probe;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import org.apache.storm.trident.operation.BaseFilter;
import org.apache.storm.trident.operation.TridentOperationContext;
import org.apache.storm.trident.tuple.TridentTuple;
import org.jspecify.annotations.Nullable;

/**
 * A Trident filter that records each row under a label, with the partition in place of a task id.
 */
public final class ProbeFilter extends BaseFilter {
  private final String label;
  private final Step.With<TraceWriter, TridentTuple> step;
  private transient @Nullable TraceWriter journal;

  /** Only records. */
  public ProbeFilter(String label) {
    this(label, (journal, row) -> {});
  }

  /** Runs {@code step} after it has recorded a row. */
  public ProbeFilter(String label, Step.With<TraceWriter, TridentTuple> step) {
    this.label = label;
    this.step = step;
  }

  @Override
  public void prepare(Map<String, Object> conf, TridentOperationContext context) {
    journal = TraceWriter.of(conf, "filter", context.getPartitionIndex());
    journal.note("prepare", label);
  }

  @Override
  public boolean isKeep(TridentTuple row) {
    requireNonNull(journal).record(label, row.getValues());
    step.runUnchecked(journal, row);
    return true;
  }

  @Override
  public void cleanup() {
    requireNonNull(journal).note("cleanup", label);
  }
}
