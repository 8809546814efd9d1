package dev.landfall.cluster.internal.job;

import static java.util.Objects.requireNonNull;

import dev.landfall.cluster.internal.control.Heartbeat;
import dev.landfall.cluster.internal.state.CheckpointRequest;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.JobID;
import org.apache.flink.runtime.checkpoint.CheckpointProperties;
import org.apache.flink.runtime.checkpoint.PendingCheckpoint;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.operators.coordination.CoordinationRequest;
import org.apache.flink.runtime.operators.coordination.CoordinationRequestHandler;
import org.apache.flink.runtime.operators.coordination.CoordinationResponse;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.flink.runtime.operators.coordination.OperatorEvent;
import org.apache.storm.messaging.netty.Context;
import org.jspecify.annotations.Nullable;

/**
 * Connects the {@link ControlOperator} with the job's {@link TopologyCoordinator}. Flink calls it
 * on the JobManager.
 */
final class ControlCoordinator implements OperatorCoordinator, CoordinationRequestHandler {
  record Maker(OperatorID id, CoordinatorConfig config) implements OperatorCoordinator.Provider {
    @Override
    public OperatorID getOperatorId() {
      return id;
    }

    @Override
    public OperatorCoordinator create(Context context) {
      // After a failover the job may have its own checkpoints, and the savepoint may be gone.
      if (config.restoreCheck() != null
          && (config.storage() == null
              || !new StatusFolder(config.storage(), jobOf(context)).hasStarted())) {
        config.restoreCheck().run();
      }
      return new ControlCoordinator(config, context);
    }
  }

  private final CoordinatorConfig config;
  private final Context context;
  private final Map<Integer, SubtaskGateway> gateways = new HashMap<>();
  private @Nullable TopologyCoordinator coordinator;

  private ControlCoordinator(CoordinatorConfig config, Context context) {
    this.config = config;
    this.context = context;
  }

  @Override
  public void start() {}

  @Override
  public void close() {
    if (coordinator != null) {
      coordinator.close();
    }
  }

  @Override
  public CompletableFuture<CoordinationResponse> handleCoordinationRequest(
      CoordinationRequest request) {
    if (request instanceof CheckpointRequest wanted) {
      coordinator().checkpoints().ifPresent(each -> each.onRequest(wanted));
      return CompletableFuture.completedFuture(null);
    }
    if (!(request instanceof ControlRequest control)) {
      return coordinator().answer(((Call) request).bytes()).thenApply(Call::new);
    }
    // An earlier attempt may live on in a TaskManager that Flink has given up. It gets no answer.
    SubtaskGateway gateway = gateways.get(control.subtask());
    if (gateway != null && gateway.getExecution().getAttemptNumber() == control.attempt()) {
      if (control.content() instanceof ControlRequest.TaskCall call) {
        return coordinator()
            .answer(call.call())
            .thenCompose(
                answer ->
                    gateway.sendEvent(
                        new ControlEvent(new ControlRequest.Reply(call.number(), answer))))
            .thenApply(sent -> null);
      }
      coordinator().onHeartbeat(gateway, (Heartbeat) control.content());
    }
    return CompletableFuture.completedFuture(null);
  }

  @Override
  public void handleEventFromOperator(int subtask, int attempt, OperatorEvent event) {
    throw new IllegalStateException("A control operator sends only requests");
  }

  @Override
  public void executionAttemptReady(int subtask, int attempt, SubtaskGateway gateway) {
    gateways.put(subtask, gateway);
  }

  @Override
  public void executionAttemptFailed(int subtask, int attempt, @Nullable Throwable reason) {
    Optional.ofNullable(gateways.remove(subtask)).ifPresent(coordinator()::forget);
  }

  @Override
  public void subtaskReset(int subtask, long checkpoint) {}

  @Override
  public void checkpointCoordinator(long checkpoint, CompletableFuture<byte[]> state)
      throws IOException {
    coordinator().checkpoints().ifPresent(each -> each.onStart(checkpoint));
    byte[] saved = coordinator().save();
    // The acks of durable state wait for other checkpoints, and Flink starts none beside this one.
    if (coordinator().checkpoints().isEmpty() && stopsTheJob(checkpoint)) {
      var unused = coordinator().drain().begin(checkpoint).thenRun(() -> state.complete(saved));
    } else {
      state.complete(saved);
    }
  }

  @Override
  public void notifyCheckpointComplete(long checkpoint) {
    coordinator().checkpoints().ifPresent(each -> each.onEnd(checkpoint, true));
  }

  @Override
  public void notifyCheckpointAborted(long checkpoint) {
    coordinator().checkpoints().ifPresent(each -> each.onEnd(checkpoint, false));
    coordinator().drain().onAbort(checkpoint);
  }

  @Override
  public void resetToCheckpoint(long checkpoint, byte @Nullable [] state) throws IOException {
    gateways.values().forEach(coordinator()::forget);
    gateways.clear();
    if (coordinator != null) {
      coordinator.drain().cancel();
    }
    if (state != null) {
      coordinator().restore(state);
    }
  }

  private boolean stopsTheJob(long checkpoint) {
    return Optional.ofNullable(context.getCheckpointCoordinator())
        .map(flinks -> flinks.getPendingCheckpoints().get(checkpoint))
        .flatMap(
            pending ->
                FlinkFields.find(
                    PendingCheckpoint.class, "props", pending, CheckpointProperties.class))
        .filter(CheckpointProperties::isSynchronous)
        .isPresent();
  }

  /** In Flink 1.20 only the metrics tell it. */
  private static JobID jobOf(Context context) {
    return JobID.fromHexString(
        requireNonNull(context.metricGroup().getAllVariables().get("<job_id>")));
  }

  private TopologyCoordinator coordinator() {
    if (coordinator == null) {
      coordinator = new TopologyCoordinator(config, jobOf(context), context);
    }
    return coordinator;
  }
}
