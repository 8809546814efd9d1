package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.landfall.conformance.internal.oracle.LoopbackZooKeeper;
import dev.landfall.internal.health.Health;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The loss of the JobManager, on a cluster that keeps its jobs in ZooKeeper. */
@Tag("full")
@Tag("cluster")
@Order(3)
@Execution(ExecutionMode.CONCURRENT)
class HighAvailabilityIT {
  private static final Duration LIMIT = Duration.ofMinutes(4);

  /** After a failure, the logs and the topologies' files in it are the only evidence. */
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @Test
  void workersAndTheStatusOfTopologiesOutliveTheJobManager() throws Exception {
    Path jar = Home.packPrograms(folder.resolve("app.jar"));
    try (var zooKeeper = new LoopbackZooKeeper(folder.resolve("zookeeper"));
        var cluster =
            new TestCluster(
                TestCluster.in(folder)
                    .slotsPerTaskManager(2)
                    .jvmOptions(TestCluster.SKIP_VERIFICATION)
                    .yaml(
                        """
                        taskmanager.slot.timeout: 3 min
                        high-availability:
                          type: zookeeper
                          storageDir: '%s'
                          zookeeper:
                            quorum: '127.0.0.1:%d'
                            client: {session-timeout: 10 s, tolerate-suspended-connections: true}
                        """
                            .formatted(folder.resolve("ha").toUri(), zooKeeper.port())))) {
      TopologyFolder onFlink = cluster.submitNumbers(jar, "flink");
      TopologyFolder onBeam = cluster.submitNumbers(jar, "beam");
      loseTheJobManager(cluster, List.of(onFlink, onBeam));
      cluster.kill(onBeam.name());
      await().until(() -> cluster.get("/overview").contains("\"slots-available\":2,"));

      loseEveryProcess(cluster, cluster.submitNumbers(jar, "flink"), onFlink);
    }
  }

  private static void loseTheJobManager(TestCluster cluster, List<TopologyFolder> topologies)
      throws IOException {
    long start = System.nanoTime();
    cluster.processes.replaceJobManager();
    for (TopologyFolder topology : topologies) {
      cluster.awaitAllTasksOf(topology.name());
      topology.awaitFlow();
    }
    Faults.report("signal 9 of the JobManager", start);

    for (TopologyFolder topology : topologies) {
      topology.assertNothingIsLost();
      assertThat(topology.lines("start")).as("nine tasks, started once").hasSize(9);
      assertThat(topology.topologyIds()).hasSize(1);
    }
  }

  /**
   * Only the storage then knows that one topology is inactive, and only the client of the other's
   * rebalance.
   */
  private void loseEveryProcess(
      TestCluster cluster, TopologyFolder inactive, TopologyFolder rebalanced) throws Exception {
    cluster.nimbus().deactivate(inactive.name());
    Child rebalance =
        rebalanced.suspendOnceDeactivated(
            () -> throughZooKeeper(cluster, "rebalance", rebalanced.name(), "-n", 1, "-w", 10));
    cluster.processes.replaceTaskManager(0);
    cluster.processes.replaceTaskManager(1);
    cluster.processes.replaceJobManager();
    rebalance.signal("CONT");
    rebalance.result();

    // A rebalance returns before its workers start, and a list counts only those that have.
    await()
        .atMost(LIMIT)
        .pollInterval(Duration.ofMillis(500))
        .ignoreExceptions()
        .untilAsserted(
            () ->
                assertThat(cluster.nimbus().getTopologySummaries())
                    .extracting(summary -> Health.in(summary).condition())
                    .containsExactly(Health.Condition.HEALTHY, Health.Condition.HEALTHY));
    assertThat(throughZooKeeper(cluster, "list").result())
        .containsPattern(inactive.name() + " +INACTIVE")
        .containsPattern(rebalanced.name() + " +ACTIVE +\\d+ +1 ");
    assertThat(inactive.lines("start")).as("tasks that have been opened").hasSize(9);

    Path stored = folder.resolve("ha/default/blob/job_" + cluster.jobOf(inactive.name()));
    assertThat(stored).isDirectoryContaining("glob:**/landfall-status-*");
    cluster.kill(inactive.name());
    await().untilAsserted(() -> assertThat(stored).doesNotExist());
  }

  /** No address is given, so the client asks ZooKeeper for the leader. */
  private Child throughZooKeeper(TestCluster cluster, Object... arguments) throws IOException {
    return new Child(
        folder,
        Stream.concat(
                Stream.of("env", "FLINK_CONF_DIR=" + cluster.folder, Home.LAUNCHER),
                Stream.of(arguments))
            .toList());
  }
}
