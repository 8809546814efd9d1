package dev.landfall.benchmarks.internal.platform;

import static dev.landfall.benchmarks.internal.platform.RunProcesses.HEAP;
import static dev.landfall.benchmarks.internal.platform.RunProcesses.HOME;
import static dev.landfall.benchmarks.internal.platform.RunProcesses.JAR;

import dev.landfall.benchmarks.internal.workload.Workload;
import dev.landfall.internal.supervisor.JvmTuning;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A system, with its settings. */
public enum Platform {
  STORM("Storm"),
  STORM_TUNED("Storm, tuned"),
  STORM_SAME_JVM("Storm, with Landfall's JVM options"),
  STORM_TUNED_SAME_JVM("Storm, tuned, with Landfall's JVM options"),
  STORM_LOCAL("storm local"),
  FLINK_REWRITE("Flink, by hand"),
  USER_CODE("The user's code alone"),
  BASELINE_FLINK("Baseline, local"),
  FLINK("Landfall, local"),
  BASELINE_BEAM("Baseline, local, on Beam"),
  BEAM("Landfall, local, on Beam"),
  BASELINE_FLINK_CLUSTER("Baseline on a cluster"),
  FLINK_CLUSTER("Landfall on a cluster"),
  BASELINE_BEAM_CLUSTER("Baseline on a cluster, on Beam"),
  BEAM_CLUSTER("Landfall on a cluster, on Beam"),
  ONE_TASK_MANAGER("Landfall on a cluster, all workers in one TaskManager");

  /** How many tuples an executor of tuned Storm collects for each receiver. */
  public static final int TUNED_BATCH_SIZE = 1000;

  static final String PACKAGE = "dev.landfall.benchmarks.internal.";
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

  /** Whether this is a system that a user could run in Landfall's place, as it comes or tuned. */
  public boolean isPeer() {
    return List.of(STORM, STORM_TUNED, STORM_LOCAL, FLINK_REWRITE).contains(this);
  }

  /** Whether this is Storm with the settings of {@link StormCluster#tuning}. */
  public boolean isTunedStorm() {
    return this == STORM_TUNED || this == STORM_TUNED_SAME_JVM;
  }

  /** Whether this is Storm with the JVM options of Landfall's workers. */
  public boolean isStormWithSameJvm() {
    return this == STORM_SAME_JVM || this == STORM_TUNED_SAME_JVM;
  }

  /** Whether this is the checkout's Landfall. */
  public boolean isLandfall() {
    return baseline().isPresent() || this == ONE_TASK_MANAGER;
  }

  /** Returns the same system as another installation of Landfall runs it. */
  public Optional<Platform> baseline() {
    return switch (this) {
      case FLINK -> Optional.of(BASELINE_FLINK);
      case BEAM -> Optional.of(BASELINE_BEAM);
      case FLINK_CLUSTER -> Optional.of(BASELINE_FLINK_CLUSTER);
      case BEAM_CLUSTER -> Optional.of(BASELINE_BEAM_CLUSTER);
      default -> Optional.empty();
    };
  }

  /** Starts the system and the workload. {@code perSecond} is 0 for full speed. */
  public void start(RunProcesses run, Workload workload, Path counters, long perSecond)
      throws IOException, InterruptedException {
    List<Object> main = List.of(PACKAGE + "workload.Submit", workload, counters, perSecond);
    if (workload == Workload.KAFKA) {
      Services.startKafka(run);
    }
    switch (this) {
      case STORM, STORM_TUNED, STORM_SAME_JVM, STORM_TUNED_SAME_JVM ->
          StormCluster.submit(
              run,
              isStormWithSameJvm()
                  ? JvmTuning.ofNarrowWorker(RunProcesses.HEAP_MEGABYTES)
                  : List.of(),
              (isTunedStorm() ? StormCluster.tuning(workload) : "")
                  + (workload.hasState() ? Services.startRedis(run) : ""),
              main);
      case USER_CODE ->
          run.java(
              "alone",
              Stream.concat(
                      JvmTuning.COLLECTOR.stream(),
                      Stream.of(HEAP, "-cp", "%s/lib/core/*:%s".formatted(HOME, JAR)))
                  .toList(),
              List.of(PACKAGE + "workload.WordCountAlone", counters));
      case STORM_LOCAL -> StormCluster.local(run, TTL, main);
      case FLINK_REWRITE ->
          run.java(
              "flink",
              List.of(HEAP, "-cp", "%s/lib/flink/*:%1$s/lib/core/*:%s".formatted(HOME, JAR)),
              List.of(PACKAGE + "rewrite.FlinkWordCount", counters));
      case FLINK -> local(run, HOME, "flink", main);
      case BEAM -> local(run, HOME, "beam", main);
      case BASELINE_FLINK -> local(run, run.baseline(), "flink", main);
      case BASELINE_BEAM -> local(run, run.baseline(), "beam", main);
      case FLINK_CLUSTER, ONE_TASK_MANAGER -> submit(run, HOME, "flink", workload, main);
      case BEAM_CLUSTER -> submit(run, HOME, "beam", workload, main);
      case BASELINE_FLINK_CLUSTER -> submit(run, run.baseline(), "flink", workload, main);
      case BASELINE_BEAM_CLUSTER -> submit(run, run.baseline(), "beam", workload, main);
    }
  }

  private static void local(RunProcesses run, Path home, String engine, List<Object> main)
      throws IOException {
    run.landfall(home, List.of("local", "--engine", engine, "--local-ttl", TTL, JAR), main);
  }

  /** Starts a cluster, and submits with the installation in {@code home}. */
  private void submit(
      RunProcesses run, Path home, String engine, Workload workload, List<Object> main)
      throws IOException, InterruptedException {
    int slots = this == ONE_TASK_MANAGER ? workload.workers() : 1;
    String cluster = run.startFlinkCluster(workload.workers() / slots, slots);
    List<Object> options =
        new ArrayList<>(List.of("jar", "--engine", engine, "--cluster", cluster));
    if (!home.equals(HOME)) {
      // The first release needs this for Beam with several workers. Later ones ignore it.
      options.addAll(List.of("-c", "landfall.backchannel.rendezvous=" + run.path("rendezvous")));
    }
    if (workload.isTrident()) {
      Services.startZooKeeper(run);
      options.addAll(List.of("-c", "storm.zookeeper.servers=[\"127.0.0.1\"]"));
    }
    options.add(JAR);
    run.landfall(home, options, main);
  }
}
