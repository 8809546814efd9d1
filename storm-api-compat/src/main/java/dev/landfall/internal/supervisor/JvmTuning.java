package dev.landfall.internal.supervisor;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The options that make a worker's JVM faster. {@code bin/landfall} has the same, with the reasons.
 */
public final class JvmTuning {
  private static final Path HUGE_PAGES = Path.of("/sys/kernel/mm/transparent_hugepage/enabled");

  private JvmTuning() {}

  /** A JVM refuses two collectors, so there is none among them if the user {@code hasCollector}. */
  public static List<String> options(boolean hasCollector) throws IOException {
    List<String> options =
        new ArrayList<>(
            List.of(
                "-XX:Tier4InvocationThreshold=50000",
                "-XX:Tier4MinInvocationThreshold=6000",
                "-XX:Tier4CompileThreshold=150000",
                "-XX:Tier4BackEdgeThreshold=400000"));
    if (!hasCollector) {
      options.add("-XX:+UseParallelGC");
    }
    if (Files.isReadable(HUGE_PAGES)
        && Files.readAllLines(HUGE_PAGES).toString().contains("[madvise]")) {
      options.add("-XX:+UseTransparentHugePages");
    }
    return options;
  }
}
