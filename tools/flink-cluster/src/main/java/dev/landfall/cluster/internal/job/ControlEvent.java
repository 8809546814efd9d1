package dev.landfall.cluster.internal.job;

import dev.landfall.cluster.internal.control.MasterUpdate;
import java.io.Serializable;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;

/** A {@link MasterUpdate} or a {@link ControlRequest.Reply}, for a control operator. */
record ControlEvent(Serializable content) implements OperatorEvent {
  /** Flink would restart a subtask that misses an event. The next update replaces a lost one. */
  @Override
  public boolean isLossTolerant() {
    return true;
  }
}
