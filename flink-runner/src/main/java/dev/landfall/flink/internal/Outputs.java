package dev.landfall.flink.internal;

import dev.landfall.internal.plan.Edge;
import dev.landfall.internal.plan.ExecutorSpec;
import dev.landfall.internal.transport.Parcel;
import org.apache.flink.util.OutputTag;

/** The side outputs of a component's operator. */
final class Outputs {
  private Outputs() {}

  static OutputTag<Parcel> forward(Edge edge) {
    return new OutputTag<>("to " + edge.to(), ParcelType.INSTANCE);
  }

  /** For an edge that carries nothing but barriers and the end of the input. */
  static OutputTag<Parcel> tie() {
    return new OutputTag<>("tie", ParcelType.INSTANCE);
  }

  static OutputTag<Parcel> back(String receiver) {
    return new OutputTag<>("back to " + receiver, ParcelType.INSTANCE);
  }

  static OutputTag<Parcel> toExecutor(ExecutorSpec receiver) {
    return new OutputTag<>("to executor " + receiver.id(), ParcelType.INSTANCE);
  }

  static OutputTag<Parcel> backToWorker(int worker) {
    return new OutputTag<>("back to worker " + worker, ParcelType.INSTANCE);
  }
}
