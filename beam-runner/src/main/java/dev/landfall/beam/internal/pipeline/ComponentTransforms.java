package dev.landfall.beam.internal.pipeline;

import dev.landfall.beam.internal.runtime.SequencedBatch;
import dev.landfall.internal.plan.Component;
import java.util.function.Supplier;
import org.apache.beam.sdk.io.UnboundedSource;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;

/** The transforms that connect a pipeline with the executors, wherever those run. */
public interface ComponentTransforms {
  /** Returns a source of one {@link SequencedBatch#SIGNAL}, which starts the bolts. */
  UnboundedSource<SequencedBatch, ?> start();

  /** Returns the function that keys the batches of one edge, or the signal, for their receiver. */
  DoFn<SequencedBatch, KV<TaskKey, SequencedBatch>> keyBy(int edge, Component receiver);

  /**
   * Adds a component, and returns the batches that it sends.
   *
   * @param input adds and returns the keyed signal and batches for the component
   */
  PCollection<SequencedBatch> add(
      Component component, Supplier<PCollection<KV<TaskKey, SequencedBatch>>> input);
}
