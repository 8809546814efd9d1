package dev.landfall.dist;

import static dev.landfall.dist.Faults.awaitRecovery;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.landfall.dist.programs.BoltFault;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A task that throws is re-created in place while that is clean, and else its worker replaced. */
abstract class TaskRestartTests {
  private final TestCluster cluster;

  TaskRestartTests(TestCluster cluster) {
    this.cluster = cluster;
  }

  @AfterEach
  void cancelWhatIsLeft() throws Exception {
    cluster.cancelAll();
  }

  @Test
  void aLeakedThreadOrAClosedStaticPoolReplacesTheWorker() throws Exception {
    CountingTopology topology = CountingTopology.submit(cluster, "beam", 1);
    WorkerProcess first = topology.spoutsWorker();

    String failedId = topology.cause(BoltFault.THROW, first);
    topology.awaitFlow();
    assertThat(topology.hasReplaced(first)).as("is replaced after a clean failure").isFalse();
    assertThat(topology.lines("failed", first)).containsExactly(failedId);
    assertThat(topology.lines("end", first)).containsExactly("cleanup");
    assertThat(topology.assertNothingIsLost()).isZero();

    topology.cause(BoltFault.LEAVE_THREAD_AND_THROW, first);
    assertIsReplaced(topology, first, "leaked thread");

    WorkerProcess second = topology.spoutsWorker();
    topology.cause(BoltFault.USE_STATIC_POOL_AND_THROW, second);
    assertIsReplaced(topology, second, "before it did any work");

    WorkerProcess third = topology.spoutsWorker();
    topology.cause(BoltFault.LEAVE_WORK_AND_THROW, third);
    assertIsReplaced(topology, third, "shared executor");
  }

  @Test
  void aStatefulBoltThatThrowsBetweenPrepareAndCommitReplacesTheWorker() throws Exception {
    CountingTopology topology =
        CountingTopology.submit(
            cluster, "flink", 1, "stateful=true", "topology.state.checkpoint.interval.ms=200");
    WorkerProcess worker = topology.spoutsWorker();

    topology.files().signal("throw before commit");

    assertIsReplaced(topology, worker, "checkpoint");
  }

  private void assertIsReplaced(CountingTopology topology, WorkerProcess worker, String reason)
      throws Exception {
    topology.awaitSuccessorOf(worker);
    worker.assertHasEnded();
    topology.assertNothingIsLost();
    cluster.assertHasNotRestarted(cluster.jobOf(topology.name()));
    await()
        .untilAsserted(
            () -> assertThat(cluster.errorsOf(topology.name()).get("__system")).contains(reason));
  }

  @Test
  void aBoltASubprocessAndASpoutAreRecreatedInPlaceAndACycleHasALimit() throws Exception {
    assertTasksAreRecreatedAndACycleHasALimit("flink");
  }

  @Test
  @Tag("exhaustive")
  void tasksAreRecreatedInPlaceAndACycleHasALimitOnBeam() throws Exception {
    assertTasksAreRecreatedAndACycleHasALimit("beam");
  }

  private void assertTasksAreRecreatedAndACycleHasALimit(String engine) throws Exception {
    Callable<String> log = cluster.logFromNow();
    TopologyFolder topology =
        cluster.submitNumbers(
            Home.packWithScript(cluster.folder.resolveSibling("shell-" + engine + ".jar")),
            engine,
            "shell=true",
            "landfall.cycle.max.waiting=50000");
    String name = topology.name();
    String job = cluster.jobOf(name);
    assertThat(cluster.get("/jobs/" + job + "/config"))
        .as("what the UI shows, where a deployment's secrets must not be")
        .contains("user-config")
        .doesNotContainPattern("[A-Za-z0-9+/]{200}");

    cause(topology, "throw in relay");
    cause(topology, "die");
    assertThat(topology.lines("start"))
        .filteredOn(start -> start.startsWith("spout"))
        .as("starts of the spout, which replays from memory")
        .hasSize(1);
    cause(topology, "throw in spout");

    assertThat(topology.lines("start")).as("nine tasks, and three again").hasSize(12);
    assertThat(topology.pids()).hasSize(2);
    assertThat(ManualPage.groupsOf("Spout \"spout\".* re-created in (\\d+) ms", log.call()))
        .as("back-off after two failures in a row")
        .containsExactly("100", "200");
    // Errors reach the JobManager with the next heartbeat.
    await()
        .untilAsserted(
            () -> assertThat(cluster.errorsOf(name)).containsKeys("relay", "spout", "shell"));
    assertThat(cluster.landfall("get-errors", name).result())
        .containsPattern("\"relay\":\"[^\"]*Thrown on purpose")
        .containsPattern("\"spout\":\"[^\"]*Thrown on purpose")
        .contains("\"shell\":\"");

    topology.signal("flood");
    awaitRecovery("the limit of the cycle")
        .pollInterval(Duration.ofMillis(250))
        .untilAsserted(
            () ->
                assertThat(cluster.errorsOf(name).toString())
                    .contains("More than 50,000 tuples wait", "landfall.cycle.max.waiting"));
    Files.delete(topology.folder().resolve("flood"));
    topology.awaitFlow();

    topology.assertNothingIsLost();
    cluster.assertHasNotRestarted(job);
  }

  private static void cause(TopologyFolder topology, String fault) throws IOException {
    topology.signal(fault);
    await().until(() -> Files.notExists(topology.folder().resolve(fault)));
    long start = System.nanoTime();
    topology.awaitFlow();
    Faults.report(fault, start);
  }
}
