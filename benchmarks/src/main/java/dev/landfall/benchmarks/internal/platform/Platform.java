package dev.landfall.benchmarks.internal.platform;

import static dev.landfall.benchmarks.internal.platform.RunProcesses.HEAP;
import static dev.landfall.benchmarks.internal.platform.RunProcesses.HOME;
import static dev.landfall.benchmarks.internal.platform.RunProcesses.JAR;

import dev.landfall.benchmarks.internal.workload.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A system, with its settings. */
public enum Platform {
  STORM("Storm"),
  STORM_TUNED("Storm, tuned"),
  STORM_LOCAL("storm local"),
  FLINK_REWRITE("Flink, by hand"),
  FLINK("Landfall on Flink"),
  BEAM("Landfall on Beam"),
  FLINK_CLUSTER("Landfall on two TaskManagers");

  private static final String PACKAGE = "dev.landfall.benchmarks.internal.";
  private static final String TTL = "3600";

  private final String title;

  Platform(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  public boolean isLandfall() {
    return this == FLINK || this == BEAM || this == FLINK_CLUSTER;
  }

  /** Starts the system and the workload. {@code perSecond} is 0 for full speed. */
  public void start(RunProcesses run, Workload workload, Path counters, long perSecond)
      throws IOException, InterruptedException {
    List<Object> main = List.of(PACKAGE + "workload.Submit", workload, counters, perSecond);
    switch (this) {
      case STORM -> StormCluster.submit(run, "", main);
      case STORM_TUNED -> StormCluster.submit(run, StormCluster.tuning(workload), main);
      case STORM_LOCAL -> StormCluster.local(run, TTL, main);
      case FLINK_REWRITE ->
          run.java(
              "flink",
              List.of(HEAP, "-cp", "%s/lib/flink/*:%1$s/lib/core/*:%s".formatted(HOME, JAR)),
              List.of(PACKAGE + "rewrite.FlinkWordCount", counters));
      case FLINK -> run.landfall(List.of("local", "--local-ttl", TTL, JAR), main);
      case BEAM ->
          run.landfall(List.of("local", "--engine", "beam", "--local-ttl", TTL, JAR), main);
      case FLINK_CLUSTER ->
          run.landfall(List.of("jar", "--cluster", run.startFlinkCluster(), JAR), main);
    }
  }
}
