package dev.landfall.beam.internal.cluster;

import static java.util.Objects.requireNonNull;

import dev.landfall.beam.internal.pipeline.TaskKey;
import dev.landfall.beam.internal.runtime.SequencedBatch;
import dev.landfall.internal.link.LinkId;
import dev.landfall.internal.plan.Component;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.supervisor.Supervisor;
import dev.landfall.internal.transport.BatchRecord;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.values.KV;
import org.jspecify.annotations.Nullable;

/**
 * Takes one edge's batches, and keys each by the subtask that serves its receiving worker. A
 * broadcast gets a copy for each other worker that has a receiver, and the start signal for each
 * subtask. The copies share one payload, until the shuffle that follows encodes them.
 */
final class KeyByWorker extends DoFn<SequencedBatch, KV<TaskKey, SequencedBatch>> {
  private static final long serialVersionUID = 1L;

  private final PackedPlan packed;
  private final int edge;
  private final LinkId input;
  private final List<TaskKey> keys;

  /** One task of the receiver in each worker that has any. */
  private final Map<Integer, Integer> taskByWorker = new HashMap<>();

  private transient @Nullable Supervisor supervisor;

  KeyByWorker(PackedPlan packed, int edge, Component receiver, List<TaskKey> keys) {
    this.packed = packed;
    this.edge = edge;
    this.keys = keys;
    input = LinkId.into(receiver.id());
    receiver
        .executors()
        .forEach(executor -> taskByWorker.put(executor.worker(), executor.firstTask()));
  }

  @Setup
  public void setUp() {
    supervisor = Supervisor.of(packed);
  }

  @ProcessElement
  public void key(@Element SequencedBatch batch, OutputReceiver<KV<TaskKey, SequencedBatch>> out) {
    BatchRecord record = batch.record();
    if (record.edge() != edge) {
      return;
    }
    Supervisor here = requireNonNull(supervisor);
    if (batch.isSignal()) {
      keys.forEach(key -> out.output(KV.of(key, batch)));
    } else if (record.task() != BatchRecord.EVERY_TASK) {
      out.output(KV.of(keys.get(here.subtaskOf(input, record.task())), batch));
    } else {
      int sender = here.plan().executors().get(record.sender()).worker();
      taskByWorker.forEach(
          (worker, task) -> {
            if (worker != sender) {
              out.output(KV.of(keys.get(here.subtaskOf(input, task)), batch));
            }
          });
    }
  }
}
