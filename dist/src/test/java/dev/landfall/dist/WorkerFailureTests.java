package dev.landfall.dist;

import static dev.landfall.dist.Faults.ENGINES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.landfall.dist.programs.BoltFault;
import dev.landfall.testflink.internal.Signal;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Each way in which a worker dies replaces that worker alone. A topology of two workers runs on
 * each engine, and each is the bystander of the other's failures.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class WorkerFailureTests {
  private final TestCluster cluster;
  private final Map<String, CountingTopology> topologies = new TreeMap<>();

  enum Failure {
    EXIT(BoltFault.EXIT, null, "System.exit was called at " + BoltFault.class.getPackageName()),
    UNCAUGHT_EXCEPTION(BoltFault.THROW_IN_OWN_THREAD, null, "Thrown on purpose"),
    OUT_OF_MEMORY(BoltFault.EXHAUST_HEAP, null, "OutOfMemoryError"),
    SIGNAL_9(BoltFault.HOLD, Signal.KILL, "status 137"),
    FROZEN(BoltFault.HOLD, Signal.STOP, "silent for 10 seconds");

    final BoltFault fault;
    final Signal signal;
    final String reason;

    Failure(BoltFault fault, Signal signal, String reason) {
      this.fault = fault;
      this.signal = signal;
      this.reason = reason;
    }
  }

  WorkerFailureTests(TestCluster cluster) {
    this.cluster = cluster;
  }

  @AfterAll
  void cancel() throws Exception {
    cluster.cancelAll();
  }

  @BeforeAll
  void submit() throws Exception {
    for (String engine : ENGINES) {
      topologies.put(
          engine, CountingTopology.submit(cluster, engine, 2, "supervisor.worker.timeout.secs=10"));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "flink, SIGNAL_9",
    "beam, SIGNAL_9",
    "flink, EXIT",
    "beam, UNCAUGHT_EXCEPTION",
    "flink, OUT_OF_MEMORY",
    "beam, FROZEN"
  })
  void theWorkerAloneIsReplaced(String engine, Failure failure) throws Exception {
    CountingTopology topology = topologies.get(engine);
    CountingTopology bystander = topologies.get(ENGINES.get(1 - ENGINES.indexOf(engine)));
    WorkerProcess victim = topology.workerWithoutSpout();
    WorkerProcess survivor = topology.spoutsWorker();
    List<WorkerProcess> bystanders = bystander.workers();
    int bystandersFails = bystander.files().lines("failed").size();
    Callable<String> log = cluster.logFromNow();

    String lostId = topology.cause(failure.fault, victim);
    long start = System.nanoTime();
    if (failure.signal != null) {
      failure.signal.send(victim.pid());
    }
    topology.awaitSuccessorOf(victim);
    victim.assertHasEnded();
    topology.awaitFlow();
    Faults.report(failure + " of a worker on " + engine, start);

    assertThat(topology.lines("failed", survivor)).contains(lostId);
    topology.assertIsUndisturbed(survivor);
    topology.assertHasKeptItsCount(survivor);
    assertThat(topology.assertNothingIsLost()).isZero();
    bystander.awaitFlow();
    for (WorkerProcess worker : bystanders) {
      bystander.assertIsUndisturbed(worker);
    }
    assertThat(bystander.files().lines("failed")).hasSize(bystandersFails);
    cluster.assertHasNotRestarted(cluster.jobOf(topology.name()));
    cluster.assertHasNotRestarted(cluster.jobOf(bystander.name()));
    assertThat(log.call()).contains(failure.reason);
    // Errors reach the JobManager with the next heartbeat.
    await()
        .untilAsserted(
            () ->
                assertThat(cluster.errorsOf(topology.name()).get("__system"))
                    .contains(failure.reason));
  }

  @ParameterizedTest
  @Tag("exhaustive")
  @CsvSource({"beam, EXIT", "flink, UNCAUGHT_EXCEPTION", "beam, OUT_OF_MEMORY", "flink, FROZEN"})
  void theWorkerAloneIsReplacedOnTheOtherEngine(String engine, Failure failure) throws Exception {
    theWorkerAloneIsReplaced(engine, failure);
  }
}
