package dev.landfall.cli.internal.verify.trial;

import java.io.Serializable;

/**
 * A tuple that a task executed. If {@code to} is empty, this is a tuple that no bolt subscribes to,
 * or an ack or fail at a spout, and {@code toTask} is the sender's own task.
 *
 * @param values see {@link ValueText}
 */
public record Delivery(
    int topology, String from, String stream, String to, int fromTask, int toTask, String values)
    implements Serializable {
  /** The stream of a spout's acks and fails. */
  public static final String OUTCOMES = "__acks";

  /** Whether a stream has the user's tuples, and not Storm's own or Trident's coordination. */
  public static boolean isData(String stream) {
    return !stream.startsWith("__")
        && !stream.startsWith("$coord-")
        && switch (stream) {
          case "$batch", "$commit", "$success", "$checkpoint" -> false;
          default -> true;
        };
  }
}
