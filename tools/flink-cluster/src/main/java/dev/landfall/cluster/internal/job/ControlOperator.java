package dev.landfall.cluster.internal.job;

import dev.landfall.cluster.internal.control.ControlAgent;
import dev.landfall.cluster.internal.control.MasterUpdate;
import dev.landfall.cluster.internal.state.StateOperator;
import dev.landfall.flink.internal.JobRequirements;
import dev.landfall.flink.internal.KeepAliveSource;
import dev.landfall.flink.internal.flinkapi.FlinkInternals;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.supervisor.Supervisor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;
import org.apache.flink.runtime.operators.coordination.OperatorEventHandler;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.operators.AbstractStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.CoordinatedOperatorFactory;
import org.apache.flink.streaming.api.operators.OneInputStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.OperatorSnapshotFutures;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.jspecify.annotations.Nullable;

/**
 * An operator with a subtask in every slot of the job, and so in each of its TaskManagers. It
 * connects that TaskManager's {@link Supervisor} with the job's {@link TopologyCoordinator}, and
 * with Flink's metrics. No edge leads to it, so each subtask runs on, and keeps its slot, while
 * others restart.
 */
final class ControlOperator extends FlinkInternals.Operator<Boolean, Boolean>
    implements OperatorEventHandler {
  private static final long serialVersionUID = 1L;
  private static final String NAME = "landfall";

  private final transient Supervisor supervisor;
  private final transient MasterConnection master;
  private final transient Gauges gauges;
  private long lastSavepoint = Long.MAX_VALUE;

  private ControlOperator(StreamOperatorParameters<Boolean> parameters, PackedPlan packed) {
    super(parameters);
    supervisor = Supervisor.of(packed);
    master =
        new MasterConnection(
            supervisor,
            parameters.getContainingTask().getEnvironment(),
            parameters.getStreamConfig().getOperatorID());
    gauges =
        new Gauges(
            supervisor,
            getMetricGroup(),
            parameters.getContainingTask().getEnvironment().getMetricGroup());
  }

  static void addTo(
      StreamExecutionEnvironment env,
      PackedPlan packed,
      boolean isPackaged,
      int slots,
      @Nullable RestoreCheck restoreCheck) {
    String storage =
        StatusFolder.storageIn(Configuration.fromMap(env.getConfiguration().toMap())).orElse(null);
    String uid = Call.OPERATORS.get(0);
    // A savepoint fits only the same maximum, so that must not follow the number of workers.
    int maxSlots =
        JobRequirements.mayRescale(env.getConfiguration())
            ? slots
            : Transformation.UPPER_BOUND_MAX_PARALLELISM;
    KeepAliveSource.addTo(env, packed, Types.BOOLEAN, "steward")
        .setParallelism(slots)
        .setMaxParallelism(maxSlots)
        .uid(Call.sourceOf(uid))
        .transform(
            NAME,
            Types.BOOLEAN,
            new Factory(
                new CoordinatorConfig(
                    packed, isPackaged, System.currentTimeMillis(), storage, restoreCheck)))
        .setParallelism(slots)
        .setMaxParallelism(maxSlots)
        .uid(uid);
  }

  @Override
  public void open() {
    // Flink releases the class loader when this TaskManager has no slot of the job left.
    getRuntimeContext().registerUserCodeClassLoaderReleaseHookIfAbsent(NAME, supervisor::release);
    JobRequirements.requireParallelism(
        getRuntimeContext().getTaskInfo(), NAME, supervisor.plan().workerCount());
    master.start();
    gauges.start();
  }

  @Override
  public void handleOperatorEvent(OperatorEvent event) {
    Object content = ((ControlEvent) event).content();
    if (content instanceof ControlRequest.Reply reply) {
      master.receive(reply);
    } else {
      ControlAgent.of(supervisor).apply((MasterUpdate) content);
    }
  }

  @Override
  protected void process(Boolean none) {}

  @Override
  public OperatorSnapshotFutures snapshotState(
      long checkpoint, long timestamp, CheckpointOptions options, CheckpointStreamFactory streams)
      throws Exception {
    if (StateOperator.stopsTheJob(options)) {
      lastSavepoint = checkpoint;
    }
    return super.snapshotState(checkpoint, timestamp, options, streams);
  }

  /**
   * A job that stops with a savepoint finishes only when its workers have exited, as after a kill.
   */
  @Override
  public void notifyCheckpointComplete(long checkpoint) throws Exception {
    super.notifyCheckpointComplete(checkpoint);
    if (checkpoint == lastSavepoint) {
      ControlAgent.of(supervisor).end();
      supervisor.termination().get();
    }
  }

  @Override
  public void close() throws Exception {
    gauges.close();
    master.close();
    super.close();
  }

  private static final class Factory extends AbstractStreamOperatorFactory<Boolean>
      implements OneInputStreamOperatorFactory<Boolean, Boolean>,
          CoordinatedOperatorFactory<Boolean> {
    private static final long serialVersionUID = 1L;

    private final CoordinatorConfig config;

    Factory(CoordinatorConfig config) {
      this.config = config;
    }

    @Override
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Flink's signature.
    public <T extends StreamOperator<Boolean>> T createStreamOperator(
        StreamOperatorParameters<Boolean> parameters) {
      OperatorID id = parameters.getStreamConfig().getOperatorID();
      ControlOperator operator = new ControlOperator(parameters, config.packed());
      parameters.getOperatorEventDispatcher().registerEventHandler(id, operator);
      return (T) operator;
    }

    @Override
    public OperatorCoordinator.Provider getCoordinatorProvider(String name, OperatorID id) {
      return new ControlCoordinator.Maker(id, config);
    }

    @Override
    @SuppressWarnings("rawtypes") // Flink's signature.
    public Class<? extends StreamOperator> getStreamOperatorClass(ClassLoader loader) {
      return ControlOperator.class;
    }
  }
}
