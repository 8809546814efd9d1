package dev.landfall.beam.internal.runtime;

import dev.landfall.internal.embedding.NativeBridge;
import dev.landfall.internal.executor.Executor;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.transport.BatchRecord;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One executor's connection to the pipeline. Thread safe, but one task's calls must not overlap,
 * which Beam ensures for a key.
 *
 * <p>In a local run each batch is executed exactly once, whatever the runner retries: the sender
 * keeps a batch until it has arrived and sends it again after a rollback, and the receiver drops
 * repeats. So a batch that passes by reference is taken once. In any other mode a rollback restarts
 * all tasks instead.
 */
public final class ExecutorAdapter {

  private record Address(int edge, int task) {}

  private final BeamRuntime runtime;
  private final Executor executor;
  private final NativeBridge bridge;
  private final boolean isLocalRun;
  private final boolean isSink;
  private final Semaphore ready = new Semaphore(0);
  private final Map<Address, Long> sent = new HashMap<>();
  private final Map<Integer, Long> calls = new HashMap<>();
  private final Deque<SequencedBatch> unsent = new ArrayDeque<>();
  private final Deque<SequencedBatch> inFlight = new ArrayDeque<>();
  private final PollSchedule schedule = new PollSchedule();

  ExecutorAdapter(BeamRuntime runtime, Executor executor, NativeBridge bridge) {
    this.bridge = bridge;
    this.runtime = runtime;
    this.executor = executor;
    Plan plan = runtime.runtime().plan();
    isLocalRun = runtime.runtime().state().mode().isLocal();
    isSink = plan.forwardEdgesFrom(plan.component(executor.spec().component())).isEmpty();
    executor.onReady(ready::release);
  }

  public NativeBridge bridge() {
    return bridge;
  }

  /** Whether its component has no other. */
  public boolean isOnlyExecutor() {
    return runtime.runtime().plan().component(executor.spec().component()).executors().size() == 1;
  }

  public int firstTask() {
    return executor.spec().firstTask();
  }

  /** Whether this task's key keeps the executor's timer running while all is idle. */
  public boolean isPolledBy(int task) {
    return task == firstTask();
  }

  /**
   * Counts a call for {@code task} and returns the count, for the caller to keep in the runner's
   * state. If {@code stored}, the count that it found there, is behind, there was a rollback.
   */
  public synchronized long countCall(int task, long stored) {
    Long live = calls.get(task);
    if (live != null && live != stored) {
      if (!isLocalRun) {
        runtime
            .runtime()
            .state()
            .fail(
                "The runner rolled back task " + task + " but kept it alive",
                new IllegalStateException("Batches may be lost, so all tasks must restart"));
      }
      shipAgain();
    }
    long count = (live == null ? stored : live) + 1;
    calls.put(task, count);
    return count;
  }

  /** Sends once more whatever has not arrived yet. That is always safe. */
  public synchronized void shipAgain() {
    while (!inFlight.isEmpty()) {
      unsent.addFirst(inFlight.removeLast());
    }
  }

  public void receive(SequencedBatch batch, int task, Runnable ship) throws InterruptedException {
    schedule.onInput(this::collect);
    Sequencer sequencer = runtime.sequencer(batch.record().sender(), task);
    if (!isLocalRun && sequencer.has(batch.number())) {
      // Nothing here sends a batch twice, so this is another batch under the same number.
      runtime
          .runtime()
          .state()
          .fail(
              "Task " + task + " got batches from two copies of one executor",
              new IllegalStateException(
                  "Tuples would be lost, so all tasks must restart. Do not rescale the job, and keep its checkpoints aligned."));
      runtime.throwIfFailed();
    }
    for (BatchRecord record : sequencer.accept(batch)) {
      executor.receive(record, task, ship);
    }
  }

  public void ship(Consumer<SequencedBatch> out) {
    collect();
    for (SequencedBatch next = take(); next != null; next = take()) {
      out.accept(next);
    }
  }

  /** Returns the next batch, waiting up to {@code nanos} for one. */
  public @Nullable SequencedBatch poll(long nanos) throws InterruptedException {
    SequencedBatch next = take();
    if (next == null) {
      var unused = ready.tryAcquire(nanos, TimeUnit.NANOSECONDS);
      collect();
      next = take();
    }
    return next;
  }

  public void awaitIdle(long nanos) {
    if (!isSink) {
      executor.awaitFlush(nanos);
    }
  }

  /** Whether output for the input so far may still come. */
  public boolean isBusy() {
    return !isSink && !executor.isCaughtUp();
  }

  /** When to look for output again. */
  public long pollMillis(boolean isDirectRunner) {
    return isSink
        ? PollSchedule.RESTING_MILLIS
        : schedule.millisToNextLook(isDirectRunner, runtime.adapterCount());
  }

  private synchronized void collect() {
    ready.drainPermits();
    while (!inFlight.isEmpty() && runtime.hasArrived(inFlight.getFirst())) {
      inFlight.removeFirst();
    }
    if (isLocalRun && runtime.runtime().state().isEnded()) {
      return; // A local run reports its failure itself, and the pipeline ends in order.
    }
    boolean wasCaughtUp = executor.isCaughtUp();
    executor.ship(
        record -> {
          schedule.onOutput();
          unsent.add(
              new SequencedBatch(
                  sent.merge(new Address(record.edge(), record.task()), 1L, Long::sum) - 1,
                  record));
        });
    schedule.afterLook(wasCaughtUp);
  }

  private synchronized @Nullable SequencedBatch take() {
    SequencedBatch next = unsent.poll();
    if (next != null && isLocalRun) {
      inFlight.add(next);
    }
    return next;
  }
}
