package dev.landfall.beam.internal.cluster;

import dev.landfall.beam.internal.pipeline.ComponentTransforms;
import dev.landfall.beam.internal.pipeline.TaskKey;
import dev.landfall.beam.internal.runtime.SequencedBatch;
import dev.landfall.internal.plan.Component;
import dev.landfall.internal.plan.PackedPlan;
import java.util.List;
import java.util.function.Supplier;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.io.Read;
import org.apache.beam.sdk.io.UnboundedSource;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;

/**
 * For executors in worker processes. A component's output is a source, so that no timer has to look
 * for it. A bolt's input is a stateful transform, keyed so that it reaches the subtask beside the
 * receiving worker.
 */
public final class LinkTransforms implements ComponentTransforms {
  private final PackedPlan packed;
  private final List<TaskKey> keys;
  private final Pipeline pipeline;

  /** {@code keys} has one for each subtask. */
  public LinkTransforms(PackedPlan packed, List<TaskKey> keys, Pipeline pipeline) {
    this.packed = packed;
    this.keys = keys;
    this.pipeline = pipeline;
  }

  @Override
  public UnboundedSource<SequencedBatch, ?> start() {
    return new LinkSource(packed, null, List.of(0));
  }

  @Override
  public DoFn<SequencedBatch, KV<TaskKey, SequencedBatch>> keyBy(int edge, Component receiver) {
    return new KeyByWorker(packed, edge, receiver, keys);
  }

  @Override
  public PCollection<SequencedBatch> add(
      Component component, Supplier<PCollection<KV<TaskKey, SequencedBatch>>> input) {
    if (!component.isSpout()) {
      input.get().apply(component.id() + " (input)", ParDo.of(new LinkFn(packed, component.id())));
    }
    return pipeline.apply(
        component.id(),
        Read.from(
            new LinkSource(packed, component.id(), keys.stream().map(TaskKey::task).toList())));
  }
}
