package dev.landfall.cluster.internal.client;

import static dev.landfall.cluster.internal.client.RecordedTopology.KEYS;
import static dev.landfall.cluster.internal.client.RecordedTopology.TASKS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.landfall.cluster.internal.job.Call;
import dev.landfall.internal.health.Health;
import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.plan.Submission;
import dev.landfall.internal.remote.PackagedTopology;
import dev.landfall.internal.remote.RemoteCluster;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.storm.Config;
import org.apache.storm.generated.AlreadyAliveException;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.RebalanceOptions;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.thrift.TException;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.utils.Utils;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Storm's commands, from the client through Flink's REST API and the coordinator to the tasks. */
@Timeout(300)
class ClusterNimbusTest {
  private static final String NAME = "numbers";
  private static final Map<String, Object> TWO_WORKERS = Map.of(Config.TOPOLOGY_WORKERS, 2);
  private static final Map<String, Object> SKIP_CHECKS = Map.of(RemoteCluster.SKIP_CHECKS, true);
  private static final int SLOTS = 4;
  private static final Map<String, Object> TOO_MANY_WORKERS =
      Map.of(Config.TOPOLOGY_WORKERS, SLOTS + 1);

  private static MiniTopologyCluster cluster;
  private static RemoteCluster.Client nimbus;

  @BeforeAll
  static void start() throws Exception {
    cluster = new MiniTopologyCluster(SLOTS, Map.of());
    nimbus = cluster.nimbus;
  }

  @AfterEach
  void cancelWhatIsLeft() throws Exception {
    cluster.cancelAll();
  }

  @AfterAll
  static void stop() throws Exception {
    cluster.close();
  }

  @Nested
  class OnFlink extends OnEachEngine {
    OnFlink() {
      super("flink");
    }

    @Test
    @Tag("full")
    void aLongChainRuns() throws Exception {
      assertALongChainRuns();
    }

    @Test
    void aRebalanceWithWrongOptionsLeavesTheTopologyAlone() throws Exception {
      RecordedTopology topology = submit(Map.of());
      var otherConf = rebalanceTo(1, Map.of());
      otherConf.set_topology_conf_overrides("{}");

      assertRefused(
          () -> nimbus.rebalance(NAME, rebalanceTo(1, Map.of("snik", 2))),
          "has no component \"snik\". Choose among [relay, sink, spout]");
      assertRefused(
          () -> nimbus.rebalance(NAME, rebalanceTo(1, Map.of("sink", 0))),
          "The number of executors of \"sink\" is 0");
      assertRefused(
          () -> nimbus.rebalance(NAME, rebalanceTo(0, Map.of())), "The number of workers is 0");
      assertThatThrownBy(() -> nimbus.rebalance(NAME, otherConf))
          .hasMessageContaining("a rebalance with other settings or resources");

      topology.assertFlows();
      assertThat(topology.starts()).hasSize(TASKS);
    }

    @Test
    void aRebalanceIntoWorkersThatOutgrowTheirSlotsLeavesTheTopologyAlone() throws Exception {
      RecordedTopology topology =
          submit(Map.of(Config.TOPOLOGY_COMPONENT_RESOURCES_ONHEAP_MEMORY_MB, 64));

      assertRefused(
          () -> nimbus.rebalance(NAME, rebalanceTo(1, Map.of("relay", 4, "sink", 4))),
          "taskmanager.memory.managed.size");

      topology.assertFlows();
      assertThat(topology.workers()).hasSize(1);
    }

    /**
     * A stand-in for a job of the first release: its control operator has the uids of that time.
     */
    @Test
    void aJobWithTheReleasedUidsIsListedAndRebalanced() throws Exception {
      var topology = new RecordedTopology(folder);
      Submission submission = Submission.of(NAME, JobJars.QUICK_WORKERS, topology.build());
      StreamGraph graph =
          JobGraphs.build(
                  JobJars.of(new PackagedTopology(submission, engine, false)),
                  new Configuration(),
                  List.of())
              .graph;
      StreamNode control =
          graph.getStreamNodes().stream()
              .filter(node -> node.getOperatorName().equals("landfall"))
              .findFirst()
              .orElseThrow();
      assertThat(control.getTransformationUID()).isNotEqualTo("landfall");
      graph.setTransformationUID(control.getId(), "landfall");
      graph.setTransformationUID(control.getInEdges().get(0).getSourceId(), "start of landfall");
      JobID old = cluster.flink.submitJob(graph).get().getJobID();
      topology.assertFlows();

      assertThat(nimbus.getTopologySummaries())
          .extracting(TopologySummary::get_id)
          .containsExactly(submission.id());
      nimbus.rebalance(NAME, rebalanceTo(1, Map.of("sink", 1)));

      assertThat(cluster.flink.getJobStatus(old).get()).isEqualTo(JobStatus.FINISHED);
      topology.assertFlows();
    }

    @Test
    void aCommandDuringTheWaitOfARebalanceStands() throws Exception {
      RecordedTopology topology = submit(Map.of());

      assertRefused(
          () -> nimbus.rebalance(NAME, rebalanceThatWaitsFor(() -> nimbus.activate(NAME))),
          "has been activated or replaced meanwhile");
      topology.assertFlows();
      assertThatExceptionOfType(NotAliveException.class)
          .isThrownBy(
              () -> nimbus.rebalance(NAME, rebalanceThatWaitsFor(() -> cluster.kill(NAME))));

      assertThat(nimbus.getTopologySummaries()).isEmpty();
      assertThat(topology.starts()).hasSize(TASKS);
    }

    @Test
    void aTopologyWithTooFewSlotsIsRefused() {
      assertRefused(
          () -> cluster.submit(engine, NAME, TOO_MANY_WORKERS, spouts(SLOTS + 1)),
          "needs 5 slots, but the cluster has 4 free");
    }

    /**
     * Its tasks cannot finish, so the coordinator fails the job 30 seconds after the kill's wait.
     */
    @Test
    void aTopologyThatHasSomeOfItsSlotsCanBeKilled() throws Exception {
      cluster.submit(engine, NAME, Utils.merge(TOO_MANY_WORKERS, SKIP_CHECKS), spouts(SLOTS + 1));
      JobID job = cluster.jobOf(NAME);
      await().until(() -> statesOf(job).contains(ExecutionState.RUNNING));
      assertThat(healthOf(NAME))
          .isEqualTo(new Health(Health.Condition.WAITING_FOR_SLOTS, 0, SLOTS + 1, 0, false));

      cluster.startKill(NAME, -30);

      await().until(() -> nimbus.isTopologyNameAllowed(NAME));
      assertThat(cluster.flink.requestJobResult(job).get().getSerializedThrowable().orElseThrow())
          .hasStackTraceContaining("The topology has been killed, but its tasks did not finish");
      assertThat(nimbus.jobFailure(NAME).orElseThrow().get_error())
          .contains("its tasks did not finish");
    }

    @Test
    void aTopologyThatHasNoSlotIsCancelled() throws Exception {
      startNativeJob(SLOTS);
      cluster.submit(engine, NAME, SKIP_CHECKS, spouts(1));
      JobID job = cluster.jobOf(NAME);
      assertThat(nimbus.getTopologySummaries())
          .extracting(TopologySummary::get_name)
          .containsExactly(NAME);

      cluster.kill(NAME);

      assertThat(cluster.flink.getJobStatus(job).get()).isEqualTo(JobStatus.CANCELED);
    }

    @Test
    void aJobThatDoesNotAnswerIsListedBesideTheOthersAndCanBeKilled() throws Exception {
      submit(Map.of()).assertFlows();
      var env = new StreamExecutionEnvironment().setParallelism(1);
      env.fromSequence(0, Long.MAX_VALUE)
          .uid(Call.sourceOf(Call.OPERATORS.get(0)))
          .map(
              n -> {
                Thread.sleep(100);
                return n;
              });
      StreamGraph withoutMaster = env.getStreamGraph();
      withoutMaster.setJobName("sick");
      JobID sick = cluster.flink.submitJob(withoutMaster).get().getJobID();
      awaitTasks(sick);

      await()
          .untilAsserted(
              () ->
                  assertThat(nimbus.getTopologySummaries())
                      .extracting(each -> each.get_name() + " " + Health.in(each).condition())
                      .containsExactly(NAME + " HEALTHY", "sick UNREACHABLE"));
      cluster.kill("sick");

      assertThat(cluster.flink.getJobStatus(sick).get()).isEqualTo(JobStatus.CANCELED);
      assertThat(healthOf(NAME)).isEqualTo(new Health(Health.Condition.HEALTHY, 1, 1, 0, true));
    }

    @Test
    void aClusterThatStartsTaskManagersNeedsNoFreeSlots() throws Exception {
      try (var onDemand =
          new MiniTopologyCluster(1, Map.of("execution.target", "kubernetes-session"))) {
        onDemand.flink.terminateTaskManager(0).get();
        var topology = new RecordedTopology(folder);
        onDemand.submit(engine, NAME, Map.of(), topology.build());
        assertThat(Health.in(onDemand.nimbus.getTopologySummaryByName(NAME)).condition())
            .isEqualTo(Health.Condition.WAITING_FOR_SLOTS);

        onDemand.flink.startTaskManager();

        topology.assertFlows();
        onDemand.kill(NAME);
      }
    }

    @Test
    void anotherJobIsNotTakenForATopologyByItsNames() throws Exception {
      startNativeJob(1);

      assertThat(nimbus.getTopologySummaries()).isEmpty();
      assertThatExceptionOfType(NotAliveException.class).isThrownBy(() -> cluster.kill("native"));
    }
  }

  @Nested
  @Tag("full")
  class OnBeam extends OnEachEngine {
    OnBeam() {
      super("beam");
    }

    @Test
    @Tag("exhaustive")
    void aLongChainRuns() throws Exception {
      assertALongChainRuns();
    }
  }

  abstract static class OnEachEngine {
    final String engine;
    @TempDir Path folder;

    OnEachEngine(String engine) {
      this.engine = engine;
    }

    @Test
    void aRebalanceKeepsTheIdTheStatusAndTheTaskOfEachKey() throws Exception {
      RecordedTopology topology = submit(TWO_WORKERS);
      TopologySummary before = nimbus.getTopologySummaryByName(NAME);
      assertThat(before)
          .returns("ACTIVE", TopologySummary::get_status)
          .returns(2, TopologySummary::get_num_workers);
      assertThatExceptionOfType(AlreadyAliveException.class)
          .isThrownBy(() -> cluster.submit(engine, NAME, Map.of(), topology.build()));

      nimbus.deactivate(NAME);
      await().until(() -> !topology.isSpoutActive());
      nimbus.rebalance(NAME, rebalanceTo(3, Map.of("sink", 4)));
      awaitTasks(cluster.jobOf(NAME));
      await().until(() -> topology.workers().size() == 2 + 3);
      assertThat(nimbus.getTopologySummaryByName(NAME))
          .returns("INACTIVE", TopologySummary::get_status)
          .returns(3, TopologySummary::get_num_workers)
          .returns(before.get_num_tasks(), TopologySummary::get_num_tasks)
          .returns(before.get_id(), TopologySummary::get_id);
      assertThat(topology.starts()).as("tasks that have been opened").hasSize(TASKS);

      nimbus.activate(NAME);
      topology.assertFlows();
      nimbus.rebalance(NAME, rebalanceTo(1, Map.of("relay", 1)));
      topology.assertFlows();

      await().untilAsserted(() -> assertThat(topology.starts()).hasSize(3 * TASKS));
      assertThat(topology.starts()).containsOnly(before.get_id());
      assertThat(topology.threads())
          .contains("sink-executor[7, 8]", "sink-executor[7]", "relay-executor[3, 4, 5, 6]");
      assertThat(topology.keys()).hasSize(KEYS);
      assertThat(topology.workers())
          .hasSize(2 + 3 + 1)
          .doesNotHaveDuplicates()
          .filteredOn(ClusterNimbusTest::isAlive)
          .hasSize(1);
    }

    @Test
    void oneWorkerKeepsItsObjectsAndAKillLetsItsTreesFinish() throws Exception {
      var topology = new RecordedTopology(folder);
      cluster.submit(
          engine,
          NAME,
          Map.of(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS, 600, RecordedTopology.SENDS_OBJECT, true),
          topology.build());
      topology.assertFlows();
      JobID job = cluster.jobOf(NAME);
      topology.stallSink();
      int count = topology.request(100);
      await().until(() -> topology.emitted() == count);

      cluster.startKill(NAME, 600);
      await().until(() -> !topology.isSpoutActive());
      assertThat(nimbus.getTopologySummaryByName(NAME).get_status()).isEqualTo("KILLED");
      assertRefused(() -> nimbus.activate(NAME), "has been killed. Submit it again.");
      assertThat(topology.received()).hasSizeLessThan(count);
      topology.releaseSink();
      await().until(() -> topology.received().size() >= count);
      cluster.kill(NAME);

      assertThat(topology.received()).hasSize(count).doesNotHaveDuplicates();
      assertThat(topology.objectsKept()).isEqualTo(count);
      assertThat(topology.workers()).singleElement().matches(pid -> !isAlive(pid), "has ended");
      assertThat(cluster.flink.getJobStatus(job).get()).isEqualTo(JobStatus.FINISHED);
      assertThatExceptionOfType(NotAliveException.class).isThrownBy(() -> nimbus.activate(NAME));
    }

    @Test
    void flinksStopLetsPendingTreesFinish() throws Exception {
      RecordedTopology topology =
          submit(Utils.merge(TWO_WORKERS, Map.of(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS, 600)));
      JobID job = cluster.jobOf(NAME);
      awaitTasks(job);
      topology.stallSink();
      int count = topology.request(100);
      await().until(() -> topology.emitted() == count);

      var stop =
          cluster.flink.stopWithSavepoint(
              job,
              folder.resolve("savepoints").toUri().toString(),
              false,
              SavepointFormatType.CANONICAL);
      await().until(() -> !topology.isSpoutActive());
      await().during(Duration.ofSeconds(3)).until(() -> !stop.isDone());
      topology.releaseSink();
      stop.get();

      assertThat(topology.acked()).hasSize(count).doesNotHaveDuplicates();
      assertThat(topology.workers()).hasSize(2).noneMatch(pid -> isAlive(pid));
    }

    @Test
    void aPackagedJobStartsActiveFromASavepointAsANewDeployment() throws Exception {
      var topology = new RecordedTopology(folder);
      Submission submission =
          Submission.of(NAME, Utils.merge(TWO_WORKERS, JobJars.QUICK_WORKERS), topology.build());
      JobID first =
          cluster
              .flink
              .submitJob(JobJars.packagedJob(submission, engine, Map.of()))
              .get()
              .getJobID();
      topology.assertFlows();
      awaitTasks(first);
      assertRefused(() -> nimbus.rebalance(NAME, rebalanceTo(1, Map.of())), "is a packaged job");
      nimbus.deactivate(NAME);
      String savepoint =
          cluster
              .flink
              .triggerSavepoint(
                  first,
                  folder.resolve("savepoints").toUri().toString(),
                  false,
                  SavepointFormatType.CANONICAL)
              .get();
      cluster.kill(NAME);

      StreamGraph again =
          JobJars.packagedJob(
              submission,
              engine,
              Map.of(StateRecoveryOptions.SAVEPOINT_PATH.key(), savepoint),
              "--deployment",
              "second");
      JobID second = cluster.flink.submitJob(again).get().getJobID();
      topology.assertFlows();

      assertThat(topology.starts()).containsOnly(submission.id(), NAME + "-second");
      var checkpoints =
          cluster.flink.getArchivedExecutionGraph(second).get().getCheckpointStatsSnapshot();
      assertThat(checkpoints.getCounts().getNumberOfRestoredCheckpoints()).isOne();
    }

    /** A recursion along the edges of the job would overflow the stack. */
    void assertALongChainRuns() throws Exception {
      var topology = new RecordedTopology(folder);
      cluster.submit(
          engine,
          NAME,
          Map.of(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS, 600),
          topology.buildChain(500));
      topology.request(1);

      await().atMost(Duration.ofMinutes(4)).until(() -> topology.received().contains(0));
      cluster.kill(NAME);
    }

    @Test
    @Tag("full")
    void anAdaptiveSchedulerNeverRunsATopologyOnTooFewSlots() throws Exception {
      var topology = new RecordedTopology(folder);
      Map<String, Object> conf = Utils.merge(TWO_WORKERS, SKIP_CHECKS);
      try (var adaptive =
          new MiniTopologyCluster(
              1,
              Map.of(
                  "jobmanager.scheduler", "adaptive",
                  "jobmanager.adaptive-scheduler.submission.resource-stabilization-timeout",
                      "100 ms"))) {
        assertRefused(
            () -> adaptive.submit(engine, NAME, conf, topology.build()),
            "needs 2 slots, but the cluster has 1 free. Its adaptive scheduler");

        // Flink's own client makes no such check.
        StreamGraph graph =
            JobJars.packagedJob(Submission.of(NAME, conf, topology.build()), engine, Map.of());
        JobID job = adaptive.flink.submitJob(graph).get().getJobID();

        await()
            .ignoreException(UncheckedIOException.class) // The job is not there at once.
            .untilAsserted(
                () ->
                    assertThat(adaptive.get("/jobs/" + job + "/exceptions"))
                        .contains("with 1 subtasks, but the topology was planned for 2"));
        assertThat(topology.starts()).as("tasks that have been opened").isEmpty();
      }
    }

    /** Submits a topology, and returns once its tuples flow. */
    RecordedTopology submit(Map<String, Object> conf) throws Exception {
      var topology = new RecordedTopology(folder);
      cluster.submit(engine, NAME, conf, topology.build());
      topology.assertFlows();
      await().until(() -> topology.starts().size() == TASKS);
      return topology;
    }
  }

  private static boolean isAlive(long pid) {
    return ProcessHandle.of(pid).isPresent();
  }

  private static RebalanceOptions rebalanceTo(int workers, Map<String, Integer> executors) {
    var options = new RebalanceOptions();
    options.set_wait_secs(0);
    options.set_num_workers(workers);
    options.set_num_executors(executors);
    return options;
  }

  /**
   * The rebalance asks for its wait once it has deactivated the topology. The command runs then.
   */
  private static RebalanceOptions rebalanceThatWaitsFor(ThrowingCallable command) {
    return new RebalanceOptions(rebalanceTo(1, Map.of("sink", 1))) {
      @Override
      public int get_wait_secs() {
        assertThatCode(
                () -> {
                  assertThat(nimbus.getTopologySummaryByName(NAME).get_status())
                      .isEqualTo("INACTIVE");
                  command.call();
                })
            .doesNotThrowAnyException();
        return 0;
      }
    };
  }

  private static StormTopology spouts(int executors) {
    var builder = new TopologyBuilder();
    builder.setSpout("spout", new TestWordSpout(), executors);
    return builder.createTopology();
  }

  /** Starts an ordinary Flink job, whose operator happens to have the name of Landfall's own. */
  private static void startNativeJob(int slots) throws Exception {
    var env = new StreamExecutionEnvironment().setParallelism(slots);
    env.fromSequence(0, Long.MAX_VALUE)
        .map(
            n -> {
              Thread.sleep(100);
              return n;
            })
        .name("landfall");
    StreamGraph graph = env.getStreamGraph();
    graph.setJobName("native");
    awaitTasks(cluster.flink.submitJob(graph).get().getJobID());
  }

  /** Waits until Flink has started each subtask of the job. Some of Beam's finish at once. */
  private static void awaitTasks(JobID job) {
    await()
        .untilAsserted(
            () ->
                assertThat(statesOf(job))
                    .isNotEmpty()
                    .isSubsetOf(ExecutionState.RUNNING, ExecutionState.FINISHED));
  }

  private static Health healthOf(String name) throws TException {
    return Health.in(nimbus.getTopologySummaryByName(name));
  }

  private static List<ExecutionState> statesOf(JobID job) throws Exception {
    List<ExecutionState> states = new ArrayList<>();
    cluster
        .flink
        .getArchivedExecutionGraph(job)
        .get()
        .getAllExecutionVertices()
        .forEach(subtask -> states.add(subtask.getExecutionState()));
    return states;
  }

  private static void assertRefused(ThrowingCallable command, String message) {
    assertThatExceptionOfType(Engine.Refusal.class)
        .isThrownBy(command)
        .withMessageContaining(message);
  }
}
