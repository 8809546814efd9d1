package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.landfall.dist.programs.BoltFault;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A kill, a rebalance and Flink's cancel close the tasks, run the hooks, and end each worker with
 * its children. {@link DaemonFailuresIT} has the end of a TaskManager.
 */
abstract class ShutdownTests {
  private final TestCluster cluster;

  ShutdownTests(TestCluster cluster) {
    this.cluster = cluster;
  }

  @AfterEach
  void cancelWhatIsLeft() throws Exception {
    cluster.cancelAll();
  }

  @ParameterizedTest
  @CsvSource("beam, HANG_IN_CLEANUP")
  void nothingRunsWhenKillReturns(String engine, BoltFault fault) throws Exception {
    CountingTopology topology = CountingTopology.submit(cluster, engine, 2);
    String job = cluster.jobOf(topology.name());
    WorkerProcess healthy = topology.spoutsWorker();
    WorkerProcess faulty = topology.workerWithoutSpout();
    topology.cause(fault, faulty);
    Callable<String> log = cluster.logFromNow();

    cluster.landfall("kill", topology.name(), "-w", 0).result();

    healthy.assertHasEnded();
    faulty.assertHasEnded();
    topology.assertHasShutDown(healthy);
    assertIsReported(fault, topology, faulty, log.call());
    assertThat(topology.files().lines("start")).as("three tasks, started once").hasSize(3);
    cluster.assertHasNotRestarted(job);
    assertThat(cluster.get("/jobs/" + job + "/status")).contains("FINISHED");
    await().untilAsserted(healthy::assertHasLeftNothing);
    await().untilAsserted(faulty::assertHasLeftNothing);
  }

  @ParameterizedTest
  @Tag("exhaustive")
  @CsvSource({"flink, HANG_IN_CLEANUP", "flink, THROW_IN_CLEANUP", "beam, THROW_IN_CLEANUP"})
  void nothingRunsWhenKillReturnsInTheOtherCells(String engine, BoltFault fault) throws Exception {
    nothingRunsWhenKillReturns(engine, fault);
  }

  @Test
  void aRebalanceAndFlinksCancelShutTheWorkersDown() throws Exception {
    assertARebalanceAndACancelShutTheWorkersDown("flink");
  }

  @Test
  @Tag("exhaustive")
  void aRebalanceAndFlinksCancelShutTheWorkersDownOnBeam() throws Exception {
    assertARebalanceAndACancelShutTheWorkersDown("beam");
  }

  private void assertARebalanceAndACancelShutTheWorkersDown(String engine) throws Exception {
    CountingTopology topology = CountingTopology.submit(cluster, engine, 2);
    List<WorkerProcess> old = topology.workers();

    cluster.landfall("rebalance", topology.name(), "-w", 0, "-n", 3).result();

    for (WorkerProcess worker : old) {
      worker.assertHasEnded();
      topology.assertHasShutDown(worker);
      topology.awaitSuccessorOf(worker);
    }
    topology.assertNothingIsLost();

    String job = cluster.jobOf(topology.name());
    List<WorkerProcess> workers = topology.workers();
    WorkerProcess faulty = workers.get(0);
    WorkerProcess healthy = workers.get(1);
    topology.cause(BoltFault.HANG_IN_CLEANUP, faulty);
    Callable<String> log = cluster.logFromNow();

    cluster.cancelAll();

    for (WorkerProcess worker : workers) {
      await().untilAsserted(worker::assertHasLeftNothing);
    }
    topology.assertHasShutDown(healthy);
    assertIsReported(BoltFault.HANG_IN_CLEANUP, topology, faulty, log.call());
    assertThat(topology.files().lines("start")).as("three tasks, started twice").hasSize(6);
    cluster.assertHasNotRestarted(job);
    assertThat(cluster.processes.taskManagers()).allMatch(daemon -> daemon.process().isAlive());
  }

  private static void assertIsReported(
      BoltFault fault, CountingTopology topology, WorkerProcess worker, String log)
      throws Exception {
    topology.assertHasShutDown(worker);
    assertThat(log)
        .contains(
            fault == BoltFault.THROW_IN_CLEANUP ? "Thrown on purpose" : "did not close in time");
  }
}
