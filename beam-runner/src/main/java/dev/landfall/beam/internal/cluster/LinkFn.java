package dev.landfall.beam.internal.cluster;

import static java.util.Objects.requireNonNull;

import dev.landfall.beam.internal.pipeline.TaskKey;
import dev.landfall.beam.internal.runtime.SequencedBatch;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.supervisor.InputEndpoint;
import dev.landfall.internal.supervisor.Supervisor;
import org.apache.beam.sdk.coders.VarLongCoder;
import org.apache.beam.sdk.state.StateSpec;
import org.apache.beam.sdk.state.StateSpecs;
import org.apache.beam.sdk.state.ValueState;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.values.KV;
import org.jspecify.annotations.Nullable;

/** Passes a bolt's batches to a worker process. The start signal tells it which subtask it is. */
final class LinkFn extends DoFn<KV<TaskKey, SequencedBatch>, Void> {
  private static final long serialVersionUID = 1L;

  /** Never written. A runner brings a key's elements together only for a stateful function. */
  @StateId("keyed")
  @SuppressWarnings("unused") // Beam finds it by reflection.
  private final StateSpec<ValueState<Long>> keyedSpec = StateSpecs.value(VarLongCoder.of());

  private final PackedPlan packed;
  private final String component;
  private transient @Nullable InputEndpoint toWorker;

  LinkFn(PackedPlan packed, String component) {
    this.packed = packed;
    this.component = component;
  }

  @ProcessElement
  public void receive(@Element KV<TaskKey, SequencedBatch> element) throws InterruptedException {
    if (toWorker == null) {
      toWorker = Supervisor.of(packed).openInput(component, element.getKey().task()).orElse(null);
    }
    if (!element.getValue().isSignal()) {
      requireNonNull(toWorker).receive(element.getValue().record(), () -> {});
    }
  }

  @Teardown
  public void tearDown() {
    if (toWorker != null) {
      toWorker.close();
      toWorker = null;
    }
  }
}
