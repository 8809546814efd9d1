package dev.landfall.cluster.internal.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.landfall.cluster.internal.control.Heartbeat;
import dev.landfall.cluster.internal.control.MasterUpdate;
import dev.landfall.cluster.internal.control.TopologyMaster;
import dev.landfall.cluster.internal.control.TopologyStatus;
import dev.landfall.cluster.internal.control.TopologyStatus.State;
import dev.landfall.internal.assignment.SupervisorReport;
import dev.landfall.internal.link.TopologySettings;
import dev.landfall.internal.metrics.RunStats;
import dev.landfall.internal.nimbus.ThriftCodec;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.RunMode;
import dev.landfall.internal.plan.Submission;
import dev.landfall.internal.routing.Load;
import java.io.IOException;
import java.io.Serializable;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.flink.api.common.JobID;
import org.apache.flink.runtime.executiongraph.ExecutionAttemptID;
import org.apache.flink.runtime.messages.Acknowledge;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.thrift.TException;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.utils.Time;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** How a topology's status reaches the tasks, and what brings it back after a failover. */
class TopologyCoordinatorTest {
  private static final String NAME = "words";

  private final JobID job = new JobID();
  private final List<TopologyCoordinator> started = new ArrayList<>();
  private Plan plan;

  @BeforeEach
  void makePlan() throws Exception {
    var builder = new TopologyBuilder();
    builder.setSpout("words", new TestWordSpout());
    plan = Plan.of(Submission.of(NAME, Map.of(), builder.createTopology()));
  }

  @AfterEach
  void closeCoordinators() {
    started.forEach(TopologyCoordinator::close);
  }

  @Test
  void anOperatorGetsTheStatusAtEachHeartbeatAndChangeUntilItFails() throws Exception {
    TopologyCoordinator coordinator = start(plan, null);
    var operator = new RecordingOperator();
    Heartbeat fresh = heartbeat(new TopologyStatus(-1, State.INACTIVE, 0));

    coordinator.onHeartbeat(operator, fresh);
    coordinator.onHeartbeat(operator, fresh);
    nimbus(coordinator).deactivate(NAME);
    coordinator.forget(operator);
    nimbus(coordinator).activate(NAME);

    assertThat(operator.received)
        .extracting(update -> update.status().state())
        .containsExactly(State.ACTIVE, State.ACTIVE, State.INACTIVE);
  }

  @Test
  void anUpdateIsSentAgainOnlyUntilAHeartbeatNamesIt() throws Exception {
    TopologyCoordinator coordinator = start(plan, null);
    var operator = new RecordingOperator();
    TopologyStatus unknown = new TopologyStatus(-1, State.INACTIVE, 0);
    coordinator.onHeartbeat(operator, heartbeat(unknown));
    long first = operator.received.get(0).id();

    coordinator.onHeartbeat(operator, heartbeat(first, unknown, Map.of()));
    assertThat(operator.received).hasSize(1);

    nimbus(coordinator).deactivate(NAME);
    coordinator.onHeartbeat(operator, heartbeat(first, unknown, Map.of()));
    coordinator.onHeartbeat(operator, heartbeat(operator.received.get(2).id(), unknown, Map.of()));

    assertThat(operator.received)
        .extracting(update -> update.status().state())
        .containsExactly(State.ACTIVE, State.INACTIVE, State.INACTIVE);
  }

  @Test
  void loadsAnswerEachHeartbeatWhileAQueueLasts() {
    TopologyCoordinator coordinator = start(plan, null);
    var operator = new RecordingOperator();
    TopologyStatus unknown = new TopologyStatus(-1, State.INACTIVE, 0);
    coordinator.onHeartbeat(operator, heartbeat(unknown));
    Map<Integer, Load> loads = Map.of(1, Load.exactly(0.5));

    coordinator.onHeartbeat(operator, heartbeat(operator.received.get(0).id(), unknown, loads));

    assertThat(operator.received).extracting(MasterUpdate::loads).containsExactly(Map.of(), loads);
  }

  @Test
  void aHeartbeatBringsTheStatusToANewCoordinator() throws Exception {
    TopologyCoordinator old = start(plan, null);
    var operator = new RecordingOperator();
    nimbus(old).deactivate(NAME);
    old.onHeartbeat(operator, heartbeat(new TopologyStatus(-1, State.INACTIVE, 0)));

    TopologyCoordinator successor = start(plan, null);
    assertThat(statusAt(successor)).isEqualTo("ACTIVE");
    successor.onHeartbeat(
        new RecordingOperator(), serialized(heartbeat(operator.received.get(0).status())));

    assertThat(statusAt(successor)).isEqualTo("INACTIVE");
  }

  @Test
  void theStorageBringsTheLatestStatusToANewCoordinator(@TempDir Path folder) throws Exception {
    String storage = folder.toUri().toString();
    TopologyCoordinator old = start(plan, storage);

    nimbus(old).deactivate(NAME);
    assertThat(statusAt(start(plan, storage))).isEqualTo("INACTIVE");
    nimbus(old).killTopology(NAME);
    assertThat(statusAt(start(plan, storage))).isEqualTo("KILLED");

    assertThat(folder.resolve("blob/job_" + job).toFile().list()).as("status files").hasSize(1);
  }

  @Test
  void theLatestOfTheFilesThatACrashHasLeftWins(@TempDir Path folder) throws Exception {
    Path files = Files.createDirectories(folder.resolve("blob/job_" + job));
    Files.createFile(files.resolve("landfall-status-1_9_ACTIVE_0"));
    Files.createFile(files.resolve("landfall-status-1_10_INACTIVE_0"));
    Files.createFile(files.resolve("blob_p-of-flink"));

    TopologyCoordinator coordinator = start(plan, folder.toUri().toString());
    assertThat(statusAt(coordinator)).isEqualTo("INACTIVE");

    nimbus(coordinator).activate(NAME);
    assertThat(files.toFile().list()).hasSize(2).contains("blob_p-of-flink");
  }

  @Test
  void aCheckpointBringsTheStatusOnlyToItsOwnRunAndUndoesNoCommand() throws Exception {
    TopologyCoordinator old = start(plan, null);
    nimbus(old).deactivate(NAME);
    byte[] checkpoint = old.save();
    nimbus(old).activate(NAME);
    TopologyCoordinator sameRun = start(plan, null);
    TopologyCoordinator otherRun = start(Plan.of(plan.submission(), "another run"), null);

    for (TopologyCoordinator each : started) {
      each.restore(checkpoint);
    }

    assertThat(statusAt(old)).isEqualTo("ACTIVE");
    assertThat(statusAt(sameRun)).isEqualTo("INACTIVE");
    assertThat(statusAt(otherRun)).isEqualTo("ACTIVE");
  }

  @Test
  void aStopThatFlinkGivesUpLetsTheSpoutsGoOn() {
    var master = new TopologyMaster(plan, 0);
    var drain = new StopDrain(master);

    var savepoint = drain.begin(7);
    drain.onAbort(6);
    drain.tick();
    assertThat(master.update().isDraining()).isTrue();
    assertThat(savepoint).isNotDone();

    drain.onAbort(7);
    assertThat(master.update().isDraining()).isFalse();
  }

  @Test
  void aStopWaitsNoLongerThanTheMessageTimeout() {
    try (var unused = new Time.SimulatedTime()) {
      var drain = new StopDrain(new TopologyMaster(plan, 0));
      var savepoint = drain.begin(7);

      Time.advanceTimeSecs(29);
      drain.tick();
      assertThat(savepoint).isNotDone();
      Time.advanceTimeSecs(1);
      drain.tick();
      assertThat(savepoint).isDone();
    }
  }

  @Test
  void aSavepointOfALaterFormatIsRefused() throws IOException {
    TopologyCoordinator coordinator = start(plan, null);
    byte[] savepoint = coordinator.save();
    savepoint[Integer.BYTES - 1]++;

    assertThatIOException()
        .isThrownBy(() -> coordinator.restore(savepoint))
        .withMessageStartingWith("The savepoint is from a later Landfall.");
  }

  /** {@code storage} is null for a cluster without high availability. */
  private TopologyCoordinator start(Plan plan, String storage) {
    ClassLoader loader = getClass().getClassLoader();
    var context =
        (OperatorCoordinator.Context)
            Proxy.newProxyInstance(
                loader,
                new Class<?>[] {OperatorCoordinator.Context.class},
                (proxy, method, arguments) ->
                    switch (method.getName()) {
                      case "getUserCodeClassloader" -> loader;
                      default -> throw new UnsupportedOperationException(method.getName());
                    });
    var packed = new PackedPlan(plan, new RunMode.Cluster());
    var coordinator =
        new TopologyCoordinator(
            new CoordinatorConfig(packed, false, 0, storage, null), job, context);
    started.add(coordinator);
    return coordinator;
  }

  private Heartbeat heartbeat(TopologyStatus status) {
    return heartbeat(0, status, Map.of());
  }

  private Heartbeat heartbeat(long appliedUpdate, TopologyStatus status, Map<Integer, Load> loads) {
    return new Heartbeat(
        appliedUpdate,
        status,
        new SupervisorReport("supervisor", 1, 0, 0, Map.of(), Map.of(), 0, List.of()),
        new RunStats(plan).snapshot(List.of()),
        loads,
        TopologySettings.AS_SUBMITTED,
        List.of());
  }

  @SuppressWarnings("unchecked")
  private static <T extends Serializable> T serialized(T message) {
    return (T) Utils.javaDeserialize(Utils.javaSerialize(message), message.getClass());
  }

  private static Nimbus.Iface nimbus(TopologyCoordinator coordinator) throws TException {
    return ThriftCodec.client(call -> coordinator.answer(call).join());
  }

  private static String statusAt(TopologyCoordinator coordinator) throws TException {
    return nimbus(coordinator).getTopologySummaryByName(NAME).get_status();
  }

  /** Stands for a subtask of the control operator. */
  private static final class RecordingOperator implements OperatorCoordinator.SubtaskGateway {
    final List<MasterUpdate> received = new CopyOnWriteArrayList<>();

    @Override
    public CompletableFuture<Acknowledge> sendEvent(OperatorEvent event) {
      received.add((MasterUpdate) serialized((ControlEvent) event).content());
      return CompletableFuture.completedFuture(Acknowledge.get());
    }

    @Override
    public ExecutionAttemptID getExecution() {
      throw new UnsupportedOperationException();
    }

    @Override
    public int getSubtask() {
      return 0;
    }
  }
}
