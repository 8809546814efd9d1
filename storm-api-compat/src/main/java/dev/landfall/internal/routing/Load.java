package dev.landfall.internal.routing;

import java.io.Serializable;

/** The bounds within which a task's queue is known to lie, from 0 for empty to 1 for full. */
public record Load(double atLeast, double atMost) implements Serializable {
  public static final Load UNKNOWN = new Load(0, 1);

  public static Load exactly(double load) {
    return new Load(load, load);
  }
}
