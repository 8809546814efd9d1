package dev.landfall.cluster.internal.job;

import dev.landfall.cluster.internal.control.Heartbeat;
import java.io.Serializable;
import org.apache.flink.runtime.operators.coordination.CoordinationRequest;

/**
 * A {@link Heartbeat} or a {@link TaskCall} from one attempt of a control operator's subtask.
 *
 * <p>It is no event, since Flink fails a subtask whose event times out, as it does while the
 * JobManager pauses. Its answer is an event, since Flink reads a response without the job's
 * classes.
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing compares calls.
record ControlRequest(int subtask, int attempt, Serializable content)
    implements CoordinationRequest {
  /** A task's call of Nimbus about its own topology. */
  record TaskCall(long number, byte[] call) implements Serializable {}

  record Reply(long number, byte[] answer) implements Serializable {}
}
