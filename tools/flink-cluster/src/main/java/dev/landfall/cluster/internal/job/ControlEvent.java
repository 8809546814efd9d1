package dev.landfall.cluster.internal.job;

import dev.landfall.cluster.internal.control.Heartbeat;
import dev.landfall.cluster.internal.control.LoadUpdate;
import dev.landfall.cluster.internal.control.TopologyStatus;
import java.io.Serializable;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;

/**
 * A {@link TopologyStatus} or {@link LoadUpdate} for a control operator, or a {@link Heartbeat}
 * from one.
 */
record ControlEvent(Serializable content) implements OperatorEvent {
  /** Flink restarts a subtask that misses an event, which loads are not worth. */
  @Override
  public boolean isLossTolerant() {
    return content instanceof LoadUpdate;
  }
}
