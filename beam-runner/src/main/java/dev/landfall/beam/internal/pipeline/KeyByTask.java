package dev.landfall.beam.internal.pipeline;

import dev.landfall.beam.internal.runtime.SequencedBatch;
import dev.landfall.internal.transport.BatchRecord;
import java.util.List;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.values.KV;

/**
 * Takes one edge's batches and keys each by its receiver. A broadcast gets its copies here.
 *
 * <p>The Flink runner puts this class's simple name in an operator's uid, so savepoints need it.
 */
final class KeyByTask extends DoFn<SequencedBatch, KV<TaskKey, SequencedBatch>> {
  private static final long serialVersionUID = 1L;

  private final int edge;

  /** Of the receiver's tasks, whose ids are consecutive. */
  private final List<TaskKey> keys;

  KeyByTask(int edge, List<TaskKey> keys) {
    this.edge = edge;
    this.keys = keys;
  }

  @ProcessElement
  public void key(@Element SequencedBatch batch, OutputReceiver<KV<TaskKey, SequencedBatch>> out) {
    BatchRecord record = batch.record();
    if (record.edge() != edge) {
      return;
    }
    if (record.task() == BatchRecord.EVERY_TASK) {
      keys.forEach(key -> out.output(KV.of(key, batch)));
    } else {
      out.output(KV.of(keys.get(record.task() - keys.get(0).task()), batch));
    }
  }
}
