package dev.landfall.beam.internal.pipeline;

import dev.landfall.beam.internal.runtime.Deployment;
import dev.landfall.beam.internal.runtime.SequencedBatch;
import java.util.List;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;

/** Adds the transform of an input spout or output bolt, for a topology inside a native pipeline. */
public interface NativeComponents {
  /**
   * Returns the batches that the component sends.
   *
   * @param input the start signal and the batches for its tasks
   * @param keys of those tasks
   */
  PCollection<SequencedBatch> addComponent(
      String id,
      Deployment deployment,
      PCollection<KV<TaskKey, SequencedBatch>> input,
      List<TaskKey> keys);
}
