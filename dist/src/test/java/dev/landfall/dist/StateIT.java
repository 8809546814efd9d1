package dev.landfall.dist;

import static dev.landfall.dist.ClusterCommandsIT.assertRefused;
import static dev.landfall.dist.Faults.ENGINES;
import static dev.landfall.dist.Faults.awaitRecovery;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.landfall.conformance.internal.oracle.LoopbackZooKeeper;
import dev.landfall.dist.programs.StateLedger;
import dev.landfall.testflink.internal.Daemon;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Storm's state in the checkpoints of a cluster with high availability, on both engines. */
@Tag("full")
@Tag("cluster")
@Order(2)
@Execution(ExecutionMode.CONCURRENT)
class StateIT {
  /** After a failure, the logs and the topologies' files in it are the only evidence. */
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  static Path folder;

  private static LoopbackZooKeeper zooKeeper;
  private static TestCluster cluster;

  @BeforeAll
  static void start() throws Exception {
    zooKeeper = new LoopbackZooKeeper(folder.resolve("zookeeper"));
    cluster =
        new TestCluster(
            TestCluster.in(folder, Duration.ofSeconds(30), Duration.ofSeconds(15))
                .slotsPerTaskManager(4)
                .jvmOptions(TestCluster.SKIP_VERIFICATION)
                .yaml(
                    """
            execution.checkpointing.dir: %s
            taskmanager.slot.timeout: 3 min
            high-availability:
              type: zookeeper
              storageDir: %s
              zookeeper:
                quorum: "127.0.0.1:%d"
                client: {session-timeout: 6 s, tolerate-suspended-connections: true}
            """
                        .formatted(
                            folder.resolve("checkpoints").toUri(),
                            folder.resolve("ha").toUri(),
                            zooKeeper.port())));
  }

  @AfterEach
  void cancelWhatIsLeft() throws Exception {
    cluster.cancelAll();
  }

  @AfterAll
  static void stop() {
    cluster.close();
    zooKeeper.close();
  }

  /**
   * The long form has a hundred faults. A topology runs on each engine, and a daemon's loss hits
   * both.
   */
  @Test
  @Execution(ExecutionMode.SAME_THREAD)
  void noFaultAtAnyPhaseLosesAnAckedId() throws Exception {
    List<LedgerTopology> topologies = new ArrayList<>();
    for (String engine : ENGINES) {
      topologies.add(submit(engine));
    }
    var phases = StateLedger.Phase.values();
    int faults = 0;
    for (int round = 0; round < (Faults.IS_LONG ? 44 : 3); round++) {
      List<Path> signals = new ArrayList<>();
      for (LedgerTopology topology : topologies) {
        signals.addAll(
            arm(topology, phases[(round + 3 * topologies.indexOf(topology)) % phases.length], 0));
      }
      faults += signals.size();
      awaitFlowAfter(topologies, signals);
    }
    for (int round = 0; round < (Faults.IS_LONG ? 6 : 1); round++) {
      awaitFlowAfter(
          topologies,
          loseTaskManager(topologies.get(round % 2), phases[(round + 3) % phases.length]));
      faults++;
    }
    for (int round = 0; round < (Faults.IS_LONG ? 2 : 1); round++) {
      Daemon jobManager = cluster.processes.jobManager();
      List<Path> signals =
          arm(topologies.get(round % 2), phases[3 - round], jobManager.process().pid());
      await().until(() -> !jobManager.process().isAlive());
      cluster.processes.replaceJobManager();
      awaitFlowAfter(topologies, signals);
      faults++;
    }

    // The loss of the whole job.
    List<String> jobs = new ArrayList<>();
    for (LedgerTopology topology : topologies) {
      jobs.add(cluster.jobOf(topology.name()));
    }
    cluster.cancelAll();
    for (LedgerTopology topology : topologies) {
      Path checkpoints =
          folder.resolve("checkpoints").resolve(jobs.get(topologies.indexOf(topology)));
      Path hint;
      try (Stream<Path> files = Files.walk(checkpoints, 2)) {
        hint =
            files.filter(file -> file.endsWith("_metadata")).findFirst().orElseThrow().getParent();
      }
      int starts = topology.starts();
      cluster.landfall("jar", topology.arguments("--from-savepoint", hint)).result();
      topology.assertHasKeptItsState(starts);
      System.out.printf(
          "State: on %s, all of %,d acked ids were kept through %d starts of tasks%n",
          topology.engine(), topology.files().lines("acked").size(), topology.starts());
    }
    System.out.printf("State: %d faults%n", faults);
  }

  @Test
  @Execution(ExecutionMode.SAME_THREAD)
  void aRebalanceAndASavepointKeepTheStateOnFlink() throws Exception {
    assertRedeploysKeepTheState("flink");
  }

  @Test
  @Tag("exhaustive")
  @Execution(ExecutionMode.SAME_THREAD)
  void aRebalanceAndASavepointKeepTheStateOnBeam() throws Exception {
    assertRedeploysKeepTheState("beam");
  }

  private static void assertRedeploysKeepTheState(String engine) throws Exception {
    LedgerTopology topology = submit(engine);
    cluster.landfall("rebalance", topology.name(), "-w", 0, "-n", 1, "-e", "ledger=3").result();
    topology.assertHasKeptItsState(3);

    assertRefused(
        cluster.landfall(
            "kill",
            "-w",
            0,
            "--savepoint",
            topology.files().folder().resolve("app.jar/within"),
            topology.name()),
        "goes on");
    topology.awaitFlow();
    String savepoint =
        cluster
            .landfall("kill", "-w", 0, "--savepoint", folder.resolve("savepoints"), topology.name())
            .result()
            .strip();
    assertThat(topology.files().pids()).noneMatch(pid -> ProcessHandle.of(pid).isPresent());
    assertRefused(
        cluster.landfall("jar", topology.arguments("--from-savepoint", savepoint, "-c", "tasks=4")),
        "landfall: The savepoint does not fit: \"ledger\" had 3 tasks and now has 4");

    // More ackers shift the ids of all tasks.
    Path job = topology.files().folder().resolve("job.jar");
    Child.landfall(
            cluster.folder,
            Stream.concat(
                    Stream.of("package"),
                    Stream.of(
                        topology.arguments(
                            "-o",
                            job,
                            "-c",
                            "topology.workers=2",
                            "-c",
                            "topology.acker.executors=5")))
                .toArray())
        .result();
    cluster.flink("run", "--detached", "--fromSavepoint", savepoint, job).result();
    topology.assertHasKeptItsState(6);

    cluster.kill(topology.name());
    cluster
        .landfall(
            "jar",
            topology.arguments("--from-savepoint", savepoint, "--drop-state", "-c", "tasks=4"))
        .result();
    awaitRecovery("four tasks").until(() -> topology.starts() == 13);
    assertThat(topology.files().lines("missing"))
        .containsAll(List.of("0", "1", "2", "3", "4", "5"));
  }

  @Test
  @Tag("exhaustive")
  @Execution(ExecutionMode.SAME_THREAD)
  void checkpointsThatKeepFailingAreAnErrorAndHoldTheAcksBack() throws Exception {
    LedgerTopology topology = submit("flink", "-c", "topology.message.timeout.secs=5");
    Path own = folder.resolve("checkpoints").resolve(cluster.jobOf(topology.name()));
    Path away = Files.move(own, folder.resolve("away"));
    await()
        .ignoreExceptions()
        .until(
            () -> {
              Utils.forceDelete(own.toString());
              return Files.createFile(own) != null;
            });

    await()
        .untilAsserted(
            () ->
                assertThat(cluster.errorsOf(topology.name()).get("__system"))
                    .contains("No checkpoint has completed", own.toString()));
    int acked = topology.files().lines("acked").size();
    await()
        .during(Duration.ofSeconds(2))
        .until(() -> topology.files().lines("acked").size() == acked);

    Files.delete(own);
    Files.move(away, own);
    topology.awaitFlow();
  }

  @Test
  @Tag("exhaustive")
  @Execution(ExecutionMode.SAME_THREAD)
  void stormStartersSumsGoOnAfterTheLossOfTheirTaskManagersAndFromASavepoint() throws Exception {
    Map<String, String> loadedSums =
        Map.of(
            "StatefulTopology",
            "saved state = (\\d+)",
            "StatefulWindowingTopology",
            "current sum \\[(\\d+)");
    Callable<String> log = cluster.logFromNow();
    for (String main : loadedSums.keySet()) {
      submitStarter(main);
    }
    for (String main : loadedSums.keySet()) {
      awaitSumAbove(-1, main, loadedSums.get(main), log);
    }

    cluster.processes.replaceTaskManager(0);
    cluster.processes.replaceTaskManager(1);
    log = cluster.logFromNow();
    for (String main : loadedSums.keySet()) {
      long sum = awaitSumAbove(0, main, loadedSums.get(main), log);
      String savepoint =
          cluster
              .landfall("kill", "-w", 0, "--savepoint", folder.resolve("savepoints"), main)
              .result()
              .strip();
      Callable<String> later = cluster.logFromNow();
      submitStarter(main, "--from-savepoint", savepoint);
      System.out.printf(
          "State: %s went on from %d and from %d%n",
          main, sum, awaitSumAbove(sum, main, loadedSums.get(main), later));
    }
  }

  private static void submitStarter(String main, Object... options) throws Exception {
    // These bolts tell their sums only at the debug level.
    Path logging =
        Files.writeString(
            folder.resolve("debug.properties"),
            """
      appender.out.type = Console
      appender.out.name = out
      rootLogger = warn, out
      logger.starter.name = storm.starter
      logger.starter.level = debug
      """);
    cluster
        .landfall(
            "jar",
            Stream.concat(
                    Stream.of(options),
                    Stream.of(
                        "-c",
                        "topology.worker.childopts=-Dlog4j.configurationFile=" + logging,
                        Home.outsideJar("storm-starter-1.2.2"),
                        "storm.starter." + main,
                        main))
                .toArray())
        .result();
  }

  /**
   * Returns the sum with which the topology has started, once it has added to that for some
   * checkpoints.
   */
  private static long awaitSumAbove(long least, String name, String pattern, Callable<String> log) {
    long sum =
        awaitRecovery("the sum of " + name)
            .until(
                () ->
                    ManualPage.groupsOf("\\[" + name + " worker.*" + pattern, log.call())
                        .mapToLong(Long::parseLong)
                        .max()
                        .orElse(-1),
                found -> found > least);
    // After a start the window skips ids until the spout has passed those that it had seen.
    awaitRecovery("the sums of " + name)
        .until(
            () ->
                ManualPage.groupsOf("\\[" + name + " worker.*(source: )", log.call()).count() > 20);
    return sum;
  }

  @Test
  @Execution(ExecutionMode.SAME_THREAD)
  void stateGoesFromAStoredSavepointThroughALocalRunToACluster() throws Exception {
    Path stored = Home.CHECKOUT.resolve("examples/rewriting/src/test/resources/savepoint-1");
    Path saved = folder.resolve("from local");
    String main = "dev.landfall.examples.StatefulWordCount";
    assertThat(
            Child.landfall(
                    folder,
                    "local",
                    "--local-ttl",
                    5,
                    "--from-savepoint",
                    stored,
                    "--savepoint",
                    saved,
                    Home.EXAMPLES,
                    main)
                .result())
        .contains("found the 6");

    Callable<String> log = cluster.logFromNow();
    cluster
        .landfall("jar", "--from-savepoint", saved.toFile().listFiles()[0], Home.EXAMPLES, main)
        .result();

    await().untilAsserted(() -> assertThat(log.call()).contains("found the 12"));
  }

  private static LedgerTopology submit(String engine, Object... options) throws Exception {
    LedgerTopology topology = LedgerTopology.in(folder, engine);
    cluster
        .landfall(
            "jar",
            topology.arguments(
                Stream.concat(Stream.of("-c", "topology.workers=2"), Stream.of(options)).toArray()))
        .result();
    topology.awaitFlow();
    return topology;
  }

  /** Returns the signals. A rollback and a new state come only after another fault. */
  private static List<Path> arm(LedgerTopology topology, StateLedger.Phase phase, long victim)
      throws IOException {
    List<Path> signals = new ArrayList<>(List.of(topology.killAt(phase, victim)));
    if (phase == StateLedger.Phase.ROLLBACK) {
      topology.files().signal("throw");
    } else if (phase == StateLedger.Phase.INIT_STATE) {
      signals.add(topology.killAt(StateLedger.Phase.PREPARE, 0));
    }
    return signals;
  }

  private static List<Path> loseTaskManager(LedgerTopology topology, StateLedger.Phase phase)
      throws Exception {
    List<Daemon> taskManagers = cluster.processes.taskManagers();
    List<Path> signals = arm(topology, phase, -1);
    Faults.awaitRecovery("the TaskManager's end")
        .until(() -> taskManagers.stream().anyMatch(each -> !each.process().isAlive()));
    cluster.processes.startTaskManagerInPlaceOf(taskManagers.get(0).process().isAlive() ? 1 : 0);
    return signals;
  }

  private static void awaitFlowAfter(List<LedgerTopology> topologies, List<Path> signals)
      throws IOException {
    Faults.awaitRecovery("the faults " + signals)
        .until(() -> signals.stream().allMatch(Files::notExists));
    for (LedgerTopology topology : topologies) {
      topology.awaitFlow();
      assertThat(topology.files().lines("missing"))
          .as("acked ids that the state lacks, after %s", signals)
          .isEmpty();
    }
  }
}
