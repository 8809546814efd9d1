package dev.landfall.internal.supervisor;

import java.util.List;

/**
 * The options that make a worker's JVM faster. {@code bin/landfall} has the same, with the reasons.
 * Its compile thresholds are not among them, since a worker starts no engine.
 */
public final class JvmTuning {
  private JvmTuning() {}

  /** A JVM refuses two collectors, so there are none if the user {@code hasCollector}. */
  public static List<String> options(boolean hasCollector) {
    return hasCollector ? List.of() : List.of("-XX:+UseParallelGC", "-XX:SurvivorRatio=6");
  }
}
