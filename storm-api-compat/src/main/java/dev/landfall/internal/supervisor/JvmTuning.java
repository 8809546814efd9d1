package dev.landfall.internal.supervisor;

import java.util.List;

/** Those options of {@code bin/landfall} that also make a worker's JVM faster. */
public final class JvmTuning {
  /** The launcher gives the reasons. A JVM refuses two collectors, so the user must name none. */
  public static final List<String> COLLECTOR = List.of("-XX:+UseParallelGC", "-XX:SurvivorRatio=6");

  private static final List<String> HIGH_THRESHOLDS =
      List.of(
          "-XX:Tier4InvocationThreshold=50000",
          "-XX:Tier4MinInvocationThreshold=6000",
          "-XX:Tier4CompileThreshold=150000",
          "-XX:Tier4BackEdgeThreshold=400000");
  private static final int MANY_EXECUTORS_PER_CORE = 8;

  private JvmTuning() {}

  /**
   * Among many busy threads the optimising compiler gets little time, which must then go to the
   * hottest code. In any other worker, high thresholds would only draw the warm-up out.
   */
  static List<String> compileThresholds(int executors, int cores) {
    return executors > MANY_EXECUTORS_PER_CORE * cores ? HIGH_THRESHOLDS : List.of();
  }
}
