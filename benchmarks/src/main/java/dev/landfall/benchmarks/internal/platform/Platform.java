package dev.landfall.benchmarks.internal.platform;

import static dev.landfall.benchmarks.internal.platform.RunProcesses.HEAP;
import static dev.landfall.benchmarks.internal.platform.RunProcesses.HOME;
import static dev.landfall.benchmarks.internal.platform.RunProcesses.JAR;

import dev.landfall.benchmarks.internal.workload.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A system, with its settings. */
public enum Platform {
  STORM("Storm"),
  STORM_TUNED("Storm, tuned"),
  STORM_LOCAL("storm local"),
  FLINK_REWRITE("Flink, by hand"),
  FLINK("Landfall on Flink"),
  BEAM("Landfall on Beam"),
  BASELINE_FLINK_CLUSTER("Baseline on a cluster"),
  FLINK_CLUSTER("Landfall on a cluster"),
  BASELINE_BEAM_CLUSTER("Baseline on a cluster, on Beam"),
  BEAM_CLUSTER("Landfall on a cluster, on Beam");

  private static final String PACKAGE = "dev.landfall.benchmarks.internal.";
  private static final String TTL = "3600";

  private final String title;

  Platform(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  /** Returns its name on the command line. */
  public String key() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Whether this is a Landfall, be it the checkout's or the baseline. */
  public boolean isLandfall() {
    return !List.of(STORM, STORM_TUNED, STORM_LOCAL, FLINK_REWRITE).contains(this);
  }

  /** Returns the same system as another installation of Landfall runs it, if it is a cluster. */
  public Optional<Platform> baseline() {
    return switch (this) {
      case FLINK_CLUSTER -> Optional.of(BASELINE_FLINK_CLUSTER);
      case BEAM_CLUSTER -> Optional.of(BASELINE_BEAM_CLUSTER);
      default -> Optional.empty();
    };
  }

  /** Starts the system and the workload. {@code perSecond} is 0 for full speed. */
  public void start(RunProcesses run, Workload workload, Path counters, long perSecond)
      throws IOException, InterruptedException {
    List<Object> main = List.of(PACKAGE + "workload.Submit", workload, counters, perSecond);
    switch (this) {
      case STORM, STORM_TUNED ->
          StormCluster.submit(
              run,
              (this == STORM ? "" : StormCluster.tuning(workload))
                  + (workload.hasState() ? StormCluster.startRedis(run) : ""),
              main);
      case STORM_LOCAL -> StormCluster.local(run, TTL, main);
      case FLINK_REWRITE ->
          run.java(
              "flink",
              List.of(HEAP, "-cp", "%s/lib/flink/*:%1$s/lib/core/*:%s".formatted(HOME, JAR)),
              List.of(PACKAGE + "rewrite.FlinkWordCount", counters));
      case FLINK -> run.landfall(HOME, List.of("local", "--local-ttl", TTL, JAR), main);
      case BEAM ->
          run.landfall(HOME, List.of("local", "--engine", "beam", "--local-ttl", TTL, JAR), main);
      case FLINK_CLUSTER -> submit(run, HOME, "flink", workload, main);
      case BEAM_CLUSTER -> submit(run, HOME, "beam", workload, main);
      case BASELINE_FLINK_CLUSTER -> submit(run, run.baseline(), "flink", workload, main);
      case BASELINE_BEAM_CLUSTER -> submit(run, run.baseline(), "beam", workload, main);
    }
  }

  /** Starts a TaskManager for each worker, and submits with the installation in {@code home}. */
  private static void submit(
      RunProcesses run, Path home, String engine, Workload workload, List<Object> main)
      throws IOException, InterruptedException {
    List<Object> options =
        new ArrayList<>(
            List.of(
                "jar", "--engine", engine, "--cluster", run.startFlinkCluster(workload.workers())));
    if (!home.equals(HOME)) {
      // The first release needs this for Beam with several workers. Later ones ignore it.
      options.addAll(List.of("-c", "landfall.backchannel.rendezvous=" + run.path("rendezvous")));
    }
    options.add(JAR);
    run.landfall(home, options, main);
  }
}
