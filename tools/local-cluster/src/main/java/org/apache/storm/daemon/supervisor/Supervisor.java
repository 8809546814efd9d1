package org.apache.storm.daemon.supervisor;

import org.jspecify.annotations.NullMarked;

/**
 * The type that the supervisor calls of {@code LocalCluster} return. None is ever made. With it, a
 * test class that has such a call compiles and links, and only that call is refused.
 */
@NullMarked
public abstract class Supervisor {
  private Supervisor() {}

  /** Returns the id that {@code killSupervisor} takes. */
  public abstract String getId();
}
