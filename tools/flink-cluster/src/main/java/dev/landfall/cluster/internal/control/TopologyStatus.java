package dev.landfall.cluster.internal.control;

import java.io.Serializable;

/**
 * What a topology has been told to do.
 *
 * @param version rises with each command, so that the latest wins wherever two meet
 * @param endAtMillis when the wait of a kill is over
 */
public record TopologyStatus(long version, State state, long endAtMillis) implements Serializable {
  /** Before any command. */
  static final TopologyStatus UNKNOWN = new TopologyStatus(-1, State.INACTIVE, 0);

  /** Nimbus's words, and one for a kill whose wait is over. */
  public enum State {
    ACTIVE,
    INACTIVE,
    KILLED,
    ENDED
  }

  TopologyStatus orLater(TopologyStatus other) {
    return other.version > version ? other : this;
  }
}
