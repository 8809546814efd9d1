package dev.landfall.beam.internal.pipeline;

import dev.landfall.beam.internal.station.Envelope;
import dev.landfall.internal.transport.Parcel;
import java.util.List;
import org.apache.beam.sdk.transforms.DoFn;
import org.apache.beam.sdk.values.KV;

/** Takes one edge's batches and keys each by its receiver. A broadcast gets its copies here. */
final class KeyByTask extends DoFn<Envelope, KV<TaskKey, Envelope>> {
  private static final long serialVersionUID = 1L;

  private final int edge;

  /** Of the receiver's tasks, whose ids are consecutive. */
  private final List<TaskKey> keys;

  KeyByTask(int edge, List<TaskKey> keys) {
    this.edge = edge;
    this.keys = keys;
  }

  @ProcessElement
  public void key(@Element Envelope envelope, OutputReceiver<KV<TaskKey, Envelope>> out) {
    Parcel parcel = envelope.parcel();
    if (parcel.edge() != edge) {
      return;
    }
    if (parcel.task() == Parcel.EVERY_TASK) {
      keys.forEach(key -> out.output(KV.of(key, envelope)));
    } else {
      out.output(KV.of(keys.get(parcel.task() - keys.get(0).task()), envelope));
    }
  }
}
