package dev.landfall.flink.internal;

import dev.landfall.internal.plan.Edge;
import dev.landfall.internal.transport.BatchRecord;
import org.apache.flink.util.OutputTag;

/** The side outputs of a component's operator. */
final class SideOutputs {
  private SideOutputs() {}

  static OutputTag<BatchRecord> forward(Edge edge) {
    return new OutputTag<>("to " + edge.to(), BatchRecordType.INSTANCE);
  }

  /** For a control edge, which carries nothing but barriers and the end of the input. */
  static OutputTag<BatchRecord> control() {
    return new OutputTag<>("tie", BatchRecordType.INSTANCE);
  }

  static OutputTag<BatchRecord> feedback(String receiver) {
    return new OutputTag<>("back to " + receiver, BatchRecordType.INSTANCE);
  }
}
