package dev.landfall.cluster.internal.job;

import dev.landfall.internal.remote.LoadNews;
import dev.landfall.internal.remote.Report;
import dev.landfall.internal.remote.Status;
import java.io.Serializable;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;

/** A {@link Status} or {@link LoadNews} for a steward, or a {@link Report} from one. */
record News(Serializable content) implements OperatorEvent {
  /** Flink restarts a subtask that misses an event, which loads are not worth. */
  @Override
  public boolean isLossTolerant() {
    return content instanceof LoadNews;
  }
}
