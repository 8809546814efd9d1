package dev.landfall.internal.plan;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/** A spout or bolt that runs. The acker and the event logger only own task ids, and are not one. */
public record Component(
    String id,
    boolean isSpout,
    List<Integer> tasks,
    List<ExecutorSpec> executors,
    List<StreamSpec> streams)
    implements Serializable {
  /** Sorts after the user's ids, so that an output bolt shifts none of their task ids. */
  private static final String OUTLET = "~output of ";

  /** Returns the id of the bolt that hands a component's tuples to a native program. */
  public static String outputBoltOf(String component) {
    return OUTLET + component;
  }

  /** Returns the component whose output bolt {@code id} is, if it is one. */
  public static Optional<String> drainedBy(String id) {
    return id.startsWith(OUTLET) ? Optional.of(id.substring(OUTLET.length())) : Optional.empty();
  }
}
