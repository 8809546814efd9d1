package dev.landfall.cluster.internal.job;

import static java.util.Objects.requireNonNull;

import dev.landfall.cluster.internal.control.Heartbeat;
import dev.landfall.cluster.internal.control.JobNimbus;
import dev.landfall.cluster.internal.control.MasterUpdate;
import dev.landfall.cluster.internal.control.TopologyMaster;
import dev.landfall.cluster.internal.control.TopologyStatus;
import dev.landfall.cluster.internal.state.CheckpointScheduler;
import dev.landfall.internal.link.WorkerLimits;
import dev.landfall.internal.nimbus.ThriftCodec;
import dev.landfall.internal.plan.DurableState;
import dev.landfall.internal.workarounds.ContextLoader;
import dev.landfall.internal.worker.ClassPaths;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.flink.api.common.JobID;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.storm.Constants;
import org.apache.storm.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * The job's {@link TopologyMaster} on the JobManager. It has a thread of its own, so that Flink's
 * never waits for a call.
 */
final class TopologyCoordinator implements AutoCloseable {
  private static final int STATE_VERSION = 1;
  private static final long TICK_MILLIS = 100;

  /**
   * A killed job ends by its subtasks finishing, which they cannot while they lack slots. They get
   * this long beyond the workers' own limit.
   */
  private static final Duration END_MARGIN = Duration.ofSeconds(20);

  private final OperatorCoordinator.Context context;
  private final TopologyMaster master;
  private final long endLimitMillis;
  private final JobNimbus nimbus;
  private final StopDrain drain;
  private final Optional<CheckpointScheduler> checkpoints;
  private final @Nullable StatusFolder statusFolder;
  private final ScheduledExecutorService thread;

  /** Only a subtask that has sent a heartbeat is sure to be running. */
  private final Set<OperatorCoordinator.SubtaskGateway> running = new HashSet<>();

  private long lastBroadcast;

  @SuppressWarnings("FutureReturnValueIgnored") // The timer ends with the thread.
  TopologyCoordinator(CoordinatorConfig job, JobID id, OperatorCoordinator.Context context) {
    this.context = context;
    ClassLoader loader = context.getUserCodeClassloader();
    try (ContextLoader unused = new ContextLoader(loader)) {
      master = new TopologyMaster(job.packed().unpack(), job.startedAtMillis());
      endLimitMillis =
          WorkerLimits.of(master.plan().submission().conf()).stop().plus(END_MARGIN).toMillis();
    }
    statusFolder = job.storage() == null ? null : new StatusFolder(job.storage(), id);
    if (statusFolder != null) {
      try {
        statusFolder.read().forEach(master::restore);
        if (job.restoreCheck() != null) {
          statusFolder.write(master.currentStatus());
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    // As a periodic one, which Flink declines while the job restarts or stops.
    checkpoints =
        DurableState.componentsOf(master.plan()).isEmpty()
            ? Optional.empty()
            : Optional.of(
                new CheckpointScheduler(
                    master.plan(),
                    () ->
                        requireNonNull(context.getCheckpointCoordinator()).triggerCheckpoint(true),
                    System::nanoTime));
    drain = new StopDrain(master);
    nimbus = new JobNimbus(master, job.isPackaged() ? List.of() : ClassPaths.of(loader));
    thread =
        Executors.newSingleThreadScheduledExecutor(
            work -> {
              Thread made = new Thread(work, "landfall-coordinator");
              made.setDaemon(true);
              made.setContextClassLoader(loader);
              return made;
            });
    thread.scheduleWithFixedDelay(this::tick, TICK_MILLIS, TICK_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** Is empty unless the topology has durable state. */
  Optional<CheckpointScheduler> checkpoints() {
    return checkpoints;
  }

  StopDrain drain() {
    return drain;
  }

  CompletableFuture<byte[]> answer(byte[] call) {
    return CompletableFuture.supplyAsync(
        () -> {
          try {
            TopologyStatus before = master.currentStatus();
            byte[] answer = ThriftCodec.answer(nimbus, call);
            if (statusFolder != null && !master.currentStatus().equals(before)) {
              statusFolder.write(master.currentStatus());
            }
            broadcastChange();
            return answer;
          } catch (TException | IOException e) {
            throw new CompletionException(e);
          }
        },
        thread);
  }

  synchronized void onHeartbeat(OperatorCoordinator.SubtaskGateway operator, Heartbeat heartbeat) {
    master.absorb(operator.getSubtask(), heartbeat);
    running.add(operator);
    if (!broadcastChange()) {
      // None goes without need, since each takes a core from the workers for some milliseconds.
      MasterUpdate update = master.update();
      if (heartbeat.appliedUpdate() != update.id() || !update.loads().isEmpty()) {
        send(operator, update);
      }
    }
  }

  synchronized void forget(OperatorCoordinator.SubtaskGateway operator) {
    running.remove(operator);
    master.forget(operator.getSubtask());
  }

  /** Savepoints hold this: the format's version, the run's id and the status. */
  byte[] save() throws IOException {
    TopologyStatus status = master.currentStatus();
    DataOutputSerializer out = new DataOutputSerializer(0x40);
    out.writeInt(STATE_VERSION);
    out.writeUTF(master.plan().runId());
    out.writeLong(status.version());
    out.writeUTF(status.state().name());
    out.writeLong(status.endAtMillis());
    return out.getCopyOfBuffer();
  }

  /** A new job that starts from a savepoint is not bound by the commands to the old one. */
  void restore(byte[] state) throws IOException {
    DataInputDeserializer in = new DataInputDeserializer(state);
    if (in.readInt() != STATE_VERSION) {
      throw new IOException(
          "The savepoint is from a later Landfall. Package the job with that, or start it without the savepoint.");
    }
    if (in.readUTF().equals(master.plan().runId())) {
      master.restore(
          new TopologyStatus(
              in.readLong(), TopologyStatus.State.valueOf(in.readUTF()), in.readLong()));
    }
  }

  @Override
  public void close() {
    thread.shutdown(); // A caller whose call was dropped would wait for a minute.
  }

  private void tick() {
    drain.tick();
    checkpoints
        .flatMap(CheckpointScheduler::takeError)
        .ifPresent(error -> master.stats().report(Constants.SYSTEM_COMPONENT_ID, error));
    broadcastChange();
    TopologyStatus status = master.currentStatus();
    if (status.state() == TopologyStatus.State.ENDED
        && System.currentTimeMillis() > status.endAtMillis() + endLimitMillis) {
      context.failJob(
          new SuppressRestartsException(
              new IllegalStateException(
                  "The topology has been killed, but its tasks did not finish")));
    }
  }

  /** Returns whether anything has changed but the loads, which wait for the next heartbeat. */
  private synchronized boolean broadcastChange() {
    MasterUpdate update = master.update();
    if (update.id() == lastBroadcast) {
      return false;
    }
    lastBroadcast = update.id();
    running.forEach(operator -> send(operator, update));
    return true;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The next update replaces a lost one.
  private static void send(OperatorCoordinator.SubtaskGateway operator, MasterUpdate update) {
    operator.sendEvent(new ControlEvent(update));
  }
}
