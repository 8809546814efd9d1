package dev.landfall.internal.supervisor;

import java.util.ArrayList;
import java.util.List;

/**
 * The options that make a worker's JVM faster. {@code bin/landfall} has the same, with the reasons.
 */
public final class JvmTuning {
  private JvmTuning() {}

  /** A JVM refuses two collectors, so there is none among them if the user {@code hasCollector}. */
  public static List<String> options(boolean hasCollector) {
    List<String> options =
        new ArrayList<>(
            List.of(
                "-XX:Tier4InvocationThreshold=50000",
                "-XX:Tier4MinInvocationThreshold=6000",
                "-XX:Tier4CompileThreshold=150000",
                "-XX:Tier4BackEdgeThreshold=400000"));
    if (!hasCollector) {
      options.addAll(List.of("-XX:+UseParallelGC", "-XX:SurvivorRatio=6"));
    }
    return options;
  }
}
