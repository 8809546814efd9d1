package dev.landfall.cli.internal.verify.trial;

import java.io.Serializable;
import org.apache.storm.Constants;

/**
 * A tuple that a task executed. If {@code to} is empty, this is a tuple that no bolt subscribes to,
 * or an ack or fail at a spout, and {@code toTask} is the sender's own task.
 */
public record Delivery(
    int topology, String from, String stream, String to, int fromTask, int toTask, TupleText text)
    implements Serializable {
  /** The stream of a spout's acks and fails. */
  public static final String OUTCOMES = "__acks";

  /** The stream of the results of a DRPC spout's requests. */
  public static final String RESULTS = "__results";

  public String values() {
    return text.whole();
  }

  public Delivery atTask(int task) {
    return new Delivery(topology, from, stream, to, fromTask, task, text);
  }

  /** Whether a stream has the user's tuples, and not Storm's own or the coordination of batches. */
  public static boolean isData(String stream) {
    return !stream.startsWith("__")
        && !stream.startsWith("$coord-")
        && !stream.equals(Constants.COORDINATED_STREAM_ID)
        && switch (stream) {
          case "$batch", "$commit", "$success", "$checkpoint" -> false;
          default -> true;
        };
  }
}
