package dev.landfall.beam.internal.runtime;

import dev.landfall.beam.internal.socket.SocketChannel;
import dev.landfall.beam.internal.socket.SocketSettings;
import dev.landfall.internal.embedding.NativeBridge;
import dev.landfall.internal.runtime.RuntimeRegistry;
import dev.landfall.internal.runtime.TopologyRuntime;
import dev.landfall.internal.transport.BatchRecord;
import dev.landfall.internal.transport.FeedbackChannel;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One run's executor adapters and feedback channel in this JVM. Thread safe. */
public final class BeamRuntime implements AutoCloseable {
  private record Link(int sender, int task) {}

  private final TopologyRuntime runtime;
  private final @Nullable SocketChannel sockets;
  private final FeedbackChannel feedbackChannel;
  private final Map<Integer, ExecutorAdapter> adapters = new ConcurrentHashMap<>();
  private final Map<Link, Sequencer> sequencers = new ConcurrentHashMap<>();

  BeamRuntime(TopologyRuntime runtime, SocketSettings settings) {
    this.runtime = runtime;
    Consumer<BatchRecord> queue = record -> runtime.inboxes().deliver(record, record.task());
    if (!settings.isNeeded()) {
      sockets = null;
      feedbackChannel = queue::accept;
      return;
    }
    SocketChannel opened =
        new SocketChannel(
            settings,
            queue,
            failure -> runtime.state().fail("The back channel between JVMs failed", failure));
    runtime.afterShutDown(opened);
    sockets = opened;
    feedbackChannel =
        new FeedbackChannel() {
          /**
           * The first batch record for a task decides its transport, so that none overtakes
           * another.
           */
          private final Map<Integer, Boolean> isHere = new ConcurrentHashMap<>();

          @Override
          public void send(BatchRecord record) {
            if (isHere.computeIfAbsent(record.task(), runtime.inboxes()::holds)) {
              queue.accept(record);
            } else {
              opened.send(runtime.plan().executorOf(record.task()).id(), record);
            }
          }

          @Override
          public boolean isFull() {
            return opened.isFull();
          }
        };
  }

  /** Returns an executor's adapter, and starts the executor at the first call. */
  public ExecutorAdapter adapter(int executor) {
    return adapters.computeIfAbsent(
        executor,
        id -> {
          if (sockets != null) {
            sockets.announce(id);
          }
          NativeBridge bridge = new NativeBridge(runtime.plan());
          return new ExecutorAdapter(
              this,
              runtime.executor(
                  runtime.plan().executors().get(id), feedbackChannel, bridge.asExecutorData()),
              bridge);
        });
  }

  public ExecutorAdapter adapterOf(int task) {
    return adapter(runtime.plan().executorOf(task).id());
  }

  public boolean isShutDown() {
    return runtime.isShutDown();
  }

  /**
   * A local run reports its failure itself. In any other mode the runner must see the failure, to
   * restart the job.
   */
  public void throwIfFailed() {
    if (!runtime.state().mode().isLocal()) {
      runtime.state().throwIfFailed();
    }
  }

  /** Call it when the pipeline has ended: a batch that still waits proves that one was lost. */
  public void checkNothingIsHeldBack() {
    sequencers.forEach(
        (link, sequencer) -> {
          if (sequencer.heldBack() > 0) {
            throw new IllegalStateException(
                "The runner lost batch %d from \"%s\" to task %d, so %d later ones were held back and never executed."
                    .formatted(
                        sequencer.next(),
                        runtime.plan().executors().get(link.sender()).component(),
                        link.task(),
                        sequencer.heldBack()));
          }
        });
  }

  /** Gives up one caller's hold. */
  @Override
  public void close() {
    RuntimeRegistry.release(runtime);
  }

  int adapterCount() {
    return adapters.size();
  }

  TopologyRuntime runtime() {
    return runtime;
  }

  Sequencer sequencer(int sender, int task) {
    return sequencers.computeIfAbsent(new Link(sender, task), link -> new Sequencer());
  }

  /** Whether all its receivers have got the batch. Known only in a local run. */
  boolean hasArrived(SequencedBatch batch) {
    BatchRecord record = batch.record();
    return record.receivers(runtime.plan()).stream()
        .allMatch(task -> sequencer(record.sender(), task).has(batch.number()));
  }
}
