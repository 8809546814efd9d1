package dev.landfall.dist;

import static dev.landfall.dist.Faults.ENGINES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.landfall.dist.programs.BoltFault;
import dev.landfall.testflink.internal.Daemon;
import dev.landfall.testflink.internal.Signal;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.concurrent.Callable;
import org.awaitility.core.ConditionTimeoutException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * TaskManagers end and freeze, and the JobManager pauses, with Flink's checkpoints on. A topology
 * of three workers on each engine fills the two TaskManagers, so each topology has two workers on
 * one of them. {@link SoakIT} has such faults without checkpoints.
 */
@Tag("full")
@Tag("cluster")
@Order(1)
@Execution(ExecutionMode.CONCURRENT)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DaemonFailuresIT {
  private static final Duration ASK_TIMEOUT = Duration.ofSeconds(15);
  private static final Duration HEARTBEAT_TIMEOUT = Duration.ofSeconds(30);
  private static final List<CountingTopology> TOPOLOGIES = new ArrayList<>();

  /** After a failure, the logs and the topologies' files in it are the only evidence. */
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  static Path folder;

  private static TestCluster cluster;

  private record Worker(CountingTopology topology, WorkerProcess process) {}

  /** All workers, as they were before the test's fault. */
  private final List<Worker> workers = new ArrayList<>();

  @BeforeAll
  static void start() throws Exception {
    cluster =
        new TestCluster(
            TestCluster.in(folder, ASK_TIMEOUT, HEARTBEAT_TIMEOUT)
                .slotsPerTaskManager(3)
                .jvmOptions(TestCluster.SKIP_VERIFICATION)
                .yaml("execution.checkpointing.interval: 2 s"));
    for (String engine : ENGINES) {
      TOPOLOGIES.add(CountingTopology.submit(cluster, engine, 3));
    }
  }

  @BeforeEach
  void findWorkers() throws IOException {
    for (CountingTopology topology : TOPOLOGIES) {
      topology.workers().forEach(process -> workers.add(new Worker(topology, process)));
    }
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  /** Each spout outlives one of the two losses. */
  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  @Order(1)
  @Execution(ExecutionMode.SAME_THREAD)
  void signal9EndsTheTaskManagersOwnWorkersAndNoOthers(int index) throws Exception {
    Daemon victim = cluster.processes.taskManagers().get(index);
    List<Worker> lost = holdATupleInEachWorkerOn(victim);
    assertThat(lost.stream().map(Worker::topology)).containsAll(TOPOLOGIES);

    victim.killAlone();

    awaitRecoveryFrom("signal 9", index, lost);
    for (Worker worker : lost) {
      await().untilAsserted(worker.process()::assertHasLeftNothing);
    }
    for (CountingTopology topology : TOPOLOGIES) {
      String path = "/jobs/" + cluster.jobOf(topology.name()) + "/checkpoints";
      String completed = "\"completed\":(\\d+)";
      String before = TestCluster.find(cluster.get(path), completed);
      await("a further checkpoint")
          .pollInterval(Duration.ofMillis(500))
          .until(() -> !TestCluster.find(cluster.get(path), completed).equals(before));
    }
  }

  @Test
  @Order(2)
  @Execution(ExecutionMode.SAME_THREAD)
  void sigtermShutsTheTaskManagersWorkersDown() throws Exception {
    Daemon victim = cluster.processes.taskManagers().get(0);
    List<Worker> lost = holdATupleInEachWorkerOn(victim);
    Worker hanging = lost.get(0);
    hanging.topology().cause(BoltFault.HANG_IN_CLEANUP, hanging.process());

    victim.signal(Signal.TERM);

    await().until(() -> !victim.process().isAlive());
    for (Worker worker : lost) {
      worker.process().assertHasEnded();
      worker.topology().assertHasShutDown(worker.process());
      await().untilAsserted(worker.process()::assertHasLeftNothing);
    }
    awaitRecoveryFrom("SIGTERM", 0, lost);
  }

  @Test
  @Order(3)
  @Execution(ExecutionMode.SAME_THREAD)
  void aFrozenTaskManagerThatComesBackNeverHasATaskRunTwice() throws Exception {
    WorkerProcess spouts = TOPOLOGIES.get(0).spoutsWorker();
    int index = cluster.indexOfTaskManager(spouts);
    Daemon victim = cluster.processes.taskManagers().get(index);
    List<Worker> lost = holdATupleInEachWorkerOn(victim);

    // One worker freezes too, as when a whole machine is paused. The others see only silence.
    victim.signal(Signal.STOP);
    Signal.STOP.send(spouts.pid());
    awaitRecoveryFrom("freeze", index, lost);
    Signal.CONT.send(spouts.pid());
    victim.signal(Signal.CONT);

    for (Worker old : lost) {
      await().untilAsserted(old.process()::assertHasLeftNothing);
      WorkerProcess successor = old.topology().workers().get(old.process().index());
      assertThat(timesOfInput(old.topology(), old.process()).getMax())
          .as("the last input of worker %d, against its successor's first", old.process().pid())
          .isLessThan(timesOfInput(old.topology(), successor).getMin());
    }
    assertOnlyTheseAreLost(lost);
  }

  @Test
  @Order(4)
  @Execution(ExecutionMode.SAME_THREAD)
  void aPauseOfTheJobManagerBeyondTheAskTimeoutCostsNothing() throws Exception {
    List<String> failed = failedIds();
    Daemon jobManager = cluster.processes.jobManager();

    Callable<String> log = cluster.logFromNow();
    jobManager.signal(Signal.STOP);
    try {
      Thread.sleep(ASK_TIMEOUT.plusSeconds(2).toMillis());
      for (CountingTopology topology : TOPOLOGIES) {
        topology.awaitFlow();
      }
    } catch (ConditionTimeoutException e) {
      throw new AssertionError(
          e.getMessage()
              + " The TaskManagers logged: "
              + log.call().lines().filter(line -> line.contains("WARN")).limit(6).toList(),
          e);
    } finally {
      jobManager.signal(Signal.CONT);
    }

    // Whatever Flink restarts for the calls that have timed out is running again after this.
    Thread.sleep(3000);
    for (CountingTopology topology : TOPOLOGIES) {
      cluster.awaitAllTasksOf(topology.name());
    }
    assertOnlyTheseAreLost(List.of());
    assertThat(failedIds()).as("ids that the spouts had to replay").isEqualTo(failed);
  }

  private List<Worker> holdATupleInEachWorkerOn(Daemon taskManager) throws IOException {
    List<Worker> found = workers.stream().filter(each -> each.process().isOn(taskManager)).toList();
    assertThat(found).hasSize(3);
    for (Worker worker : found) {
      worker.topology().cause(BoltFault.HOLD, worker.process());
    }
    return found;
  }

  private void awaitRecoveryFrom(String fault, int index, List<Worker> lost) throws Exception {
    cluster.processes.startTaskManagerInPlaceOf(index).awaitLog("Successful registration");
    long start = System.nanoTime();
    for (Worker worker : lost) {
      worker.topology().awaitSuccessorOf(worker.process());
      worker.topology().awaitFlow();
    }
    Faults.report(fault + " of a TaskManager, from the registration of the next", start);
    assertOnlyTheseAreLost(lost);
  }

  private void assertOnlyTheseAreLost(List<Worker> lost) throws IOException {
    for (CountingTopology topology : TOPOLOGIES) {
      topology.assertNothingIsLost();
      assertThat(topology.files().topologyIds()).hasSize(1);
    }
    for (Worker worker : workers) {
      if (!lost.contains(worker)) {
        worker.topology().assertIsUndisturbed(worker.process());
        worker.topology().assertHasKeptItsCount(worker.process());
      }
    }
  }

  private static LongSummaryStatistics timesOfInput(CountingTopology topology, WorkerProcess worker)
      throws IOException {
    List<String> times = topology.lines("input", worker);
    assertThat(times).isNotEmpty();
    return times.stream().mapToLong(Long::parseLong).summaryStatistics();
  }

  private static List<String> failedIds() throws IOException {
    List<String> all = new ArrayList<>();
    for (CountingTopology topology : TOPOLOGIES) {
      all.addAll(topology.files().lines("failed"));
    }
    return all.stream().sorted().toList();
  }
}
