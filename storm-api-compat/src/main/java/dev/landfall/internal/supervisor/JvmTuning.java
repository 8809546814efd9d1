package dev.landfall.internal.supervisor;

import java.util.ArrayList;
import java.util.List;

/** The options that make a worker's JVM faster. */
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
  private static final int EXECUTORS_PER_COMPILER_THREAD = 10;

  /** Each takes some megabytes outside the heap. */
  private static final int MAX_COMPILER_THREADS = 48;

  private JvmTuning() {}

  /**
   * The cores are shared by thread, so among many busy executors the compilers get little time.
   * More compiler threads get more of it, and the launcher's high thresholds give it to the hottest
   * code. In any other worker, those would only draw the warm-up out.
   */
  static List<String> compilers(int executors, int cores) {
    if (executors <= MANY_EXECUTORS_PER_CORE * cores) {
      return List.of();
    }
    List<String> options = new ArrayList<>(HIGH_THRESHOLDS);
    int threads = Math.min(executors / EXECUTORS_PER_COMPILER_THREAD, MAX_COMPILER_THREADS);
    // The JVM's own number is never higher than this.
    if (threads > Math.max(2, cores)) {
      options.add("-XX:CICompilerCount=" + threads);
    }
    return options;
  }
}
