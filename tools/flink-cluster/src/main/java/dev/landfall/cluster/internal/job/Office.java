package dev.landfall.cluster.internal.job;

import dev.landfall.internal.executor.ContextLoader;
import dev.landfall.internal.remote.Desk;
import dev.landfall.internal.remote.DeskNimbus;
import dev.landfall.internal.remote.Report;
import dev.landfall.internal.remote.Status;
import dev.landfall.internal.remote.Wire;
import dev.landfall.internal.worker.ClassPaths;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.runtime.operators.coordination.OperatorCoordinator;
import org.apache.storm.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * The job's {@link Desk} on the JobManager. It has a thread of its own, so that Flink's never waits
 * for a call.
 */
final class Office implements AutoCloseable {
  private static final int STATE_VERSION = 1;
  private static final long TICK_MILLIS = 100;

  /** A killed job ends by its tasks finishing, which they cannot while they lack slots. */
  private static final long END_PATIENCE_MILLIS = 30_000;

  private final OperatorCoordinator.Context context;
  private final Desk desk;
  private final DeskNimbus nimbus;
  private final @Nullable StatusFolder kept;
  private final ScheduledExecutorService thread;

  /** What each steward was told last. Only one that has reported is sure to be running. */
  private final Map<OperatorCoordinator.SubtaskGateway, Optional<Status>> told = new HashMap<>();

  @SuppressWarnings("FutureReturnValueIgnored") // The timer ends with the thread.
  Office(Charter job, OperatorCoordinator.Context context) {
    this.context = context;
    ClassLoader loader = context.getUserCodeClassloader();
    try (ContextLoader unused = new ContextLoader(loader)) {
      desk = new Desk(job.packed().unpack(), job.startedAtMillis());
    }
    kept = job.storage() == null ? null : new StatusFolder(job.storage(), context.getJobID());
    if (kept != null) {
      try {
        kept.read().forEach(desk::recall);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    nimbus = new DeskNimbus(desk, job.isPackaged() ? List.of() : ClassPaths.of(loader));
    thread =
        Executors.newSingleThreadScheduledExecutor(
            work -> {
              Thread made = new Thread(work, "landfall-office");
              made.setDaemon(true);
              made.setContextClassLoader(loader);
              return made;
            });
    thread.scheduleWithFixedDelay(this::tick, TICK_MILLIS, TICK_MILLIS, TimeUnit.MILLISECONDS);
  }

  CompletableFuture<byte[]> answer(byte[] call) {
    return CompletableFuture.supplyAsync(
        () -> {
          try {
            Status before = desk.order();
            byte[] answer = Wire.answer(nimbus, call);
            if (kept != null && !desk.order().equals(before)) {
              kept.write(desk.order());
            }
            tell();
            return answer;
          } catch (TException | IOException e) {
            throw new CompletionException(e);
          }
        },
        thread);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // As for tell.
  synchronized void hear(OperatorCoordinator.SubtaskGateway steward, Report report) {
    desk.absorb(report);
    told.putIfAbsent(steward, Optional.empty());
    tell();
    desk.loadNews().ifPresent(loads -> steward.sendEvent(new News(loads)));
  }

  synchronized void forget(OperatorCoordinator.SubtaskGateway steward) {
    told.remove(steward);
  }

  /** Savepoints hold this: the format's version, the run's id and the status. */
  byte[] save() throws IOException {
    Status status = desk.order();
    DataOutputSerializer out = new DataOutputSerializer(0x40);
    out.writeInt(STATE_VERSION);
    out.writeUTF(desk.plan().runId());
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
    if (in.readUTF().equals(desk.plan().runId())) {
      desk.recall(new Status(in.readLong(), Status.State.valueOf(in.readUTF()), in.readLong()));
    }
  }

  @Override
  public void close() {
    thread.shutdown(); // A caller whose call was dropped would wait for a minute.
  }

  private void tick() {
    tell();
    Status status = desk.order();
    if (status.state() == Status.State.ENDED
        && System.currentTimeMillis() > status.endAtMillis() + END_PATIENCE_MILLIS) {
      context.failJob(
          new SuppressRestartsException(
              new IllegalStateException(
                  "The topology has been killed, but its tasks did not finish")));
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Flink restarts a subtask whose event was lost.
  private synchronized void tell() {
    Status order = desk.order();
    told.replaceAll(
        (steward, last) -> {
          if (!last.equals(Optional.of(order))) {
            steward.sendEvent(new News(order));
          }
          return Optional.of(order);
        });
  }
}
