package dev.landfall.cluster.internal.state;

import static java.util.Objects.requireNonNull;

import dev.landfall.flink.internal.ClusterLinks;
import dev.landfall.flink.internal.OperatorFactory;
import dev.landfall.flink.internal.flinkapi.FlinkInternals;
import dev.landfall.flink.internal.savepoint.StateFormat;
import dev.landfall.internal.plan.DurableState;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.state.StateManifest;
import dev.landfall.internal.state.StateStore;
import dev.landfall.internal.state.StateTable;
import dev.landfall.internal.supervisor.Supervisor;
import dev.landfall.internal.transport.BatchRecord;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.checkpoint.SavepointType;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.operators.OperatorSnapshotFutures;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.util.SerializedValue;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the {@link StateStore}'s tables in Flink's keyed state, on either engine. Any subtask may
 * serve any task, so the state is independent of where the workers run, and of their number.
 */
public final class StateOperator extends FlinkInternals.Operator<BatchRecord, BatchRecord> {
  private static final long serialVersionUID = 1L;

  private final transient Plan plan;
  private final transient StateStore store;
  private final OperatorID coordinator;
  private transient @Nullable StateTable entries;
  private transient @Nullable StateTable staged;
  private long lastTaken;
  private boolean hasRequested;

  /** The job stops with a savepoint, so no change after that may count as durable. */
  private boolean isStopping;

  private StateOperator(
      StreamOperatorParameters<BatchRecord> parameters, PackedPlan packed, String coordinatorUid) {
    super(parameters);
    plan = Supervisor.of(packed).plan();
    store = new StateStore(plan, reply -> emit(null, reply));
    coordinator = StateFormat.idOf(coordinatorUid);
  }

  /**
   * {@code coordinatorUid} is of the operator whose coordinator takes {@link CheckpointRequest}s.
   */
  public static void addTo(
      StreamExecutionEnvironment env, Plan plan, PackedPlan packed, String coordinatorUid) {
    Map<Integer, String> keys = new HashMap<>();
    DurableState.componentsOf(plan)
        .forEach(
            component ->
                component.tasks().forEach(task -> keys.put(task, StateManifest.keyOf(plan, task))));
    KeySelector<BatchRecord, String> key = record -> requireNonNull(keys.get(record.task()));
    ClusterLinks.addState(
        env,
        plan,
        packed,
        requests ->
            requests
                .keyBy(key, Types.STRING)
                .transform(
                    "state",
                    requests.getType(),
                    new OperatorFactory<BatchRecord, BatchRecord>(
                        StateOperator.class,
                        parameters -> new StateOperator(parameters, packed, coordinatorUid)))
                .setParallelism(Math.min(plan.workerCount(), StateFormat.KEY_GROUPS))
                .setMaxParallelism(StateFormat.KEY_GROUPS)
                .setBufferTimeout(0)
                .uid(StateFormat.UID));
  }

  /**
   * State that does not fit is dropped here. The job has not started unless the user has agreed to
   * that.
   */
  @Override
  public void initializeState(StateInitializationContext context) throws Exception {
    entries = new MapStateTable(context.getKeyedStateStore().getMapState(StateFormat.entries()));
    staged = new MapStateTable(context.getKeyedStateStore().getMapState(StateFormat.staged()));
    StateManifest present = StateManifest.of(plan);
    TaskInfo subtask = getRuntimeContext().getTaskInfo();
    ListState<String> manifest =
        context.getOperatorStateStore().getUnionListState(StateFormat.manifest());
    for (String saved : manifest.get()) {
      for (String key : StateManifest.parse(saved).keysDroppedBy(present)) {
        if (FlinkInternals.subtaskOfHash(
                key.hashCode(), subtask.getNumberOfParallelSubtasks(), StateFormat.KEY_GROUPS)
            == subtask.getIndexOfThisSubtask()) {
          setCurrentKey(key);
          entries.clear();
        }
      }
    }
    manifest.update(subtask.getIndexOfThisSubtask() == 0 ? List.of(present.toJson()) : List.of());
  }

  @Override
  protected void process(BatchRecord record) throws IOException {
    if (store.receive(record, requireNonNull(entries), requireNonNull(staged))
        && !hasRequested
        && !isStopping) {
      hasRequested = true;
      // If it is lost, the next periodic checkpoint does as well.
      var unused =
          getContainingTask()
              .getEnvironment()
              .getOperatorCoordinatorEventGateway()
              .sendRequestToCoordinator(
                  coordinator, new SerializedValue<>(new CheckpointRequest(lastTaken)));
    }
  }

  @Override
  public OperatorSnapshotFutures snapshotState(
      long checkpoint, long timestamp, CheckpointOptions options, CheckpointStreamFactory streams)
      throws Exception {
    if (!isStopping) {
      store.onSnapshot(checkpoint);
    }
    isStopping |= stopsTheJob(options);
    lastTaken = checkpoint;
    hasRequested = false;
    return super.snapshotState(checkpoint, timestamp, options, streams);
  }

  @Override
  public void notifyCheckpointComplete(long checkpoint) throws Exception {
    super.notifyCheckpointComplete(checkpoint);
    store.onComplete(checkpoint);
  }

  public static boolean stopsTheJob(CheckpointOptions options) {
    return options.getCheckpointType() instanceof SavepointType savepoint
        && savepoint.isSynchronous();
  }
}
