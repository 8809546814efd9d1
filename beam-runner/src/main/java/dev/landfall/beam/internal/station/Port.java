package dev.landfall.beam.internal.station;

import dev.landfall.internal.executor.Executor;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.seam.Seam;
import dev.landfall.internal.transport.Parcel;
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
 * <p>In a run that was launched in this JVM each batch is executed exactly once, whatever the
 * runner retries: the sender keeps an envelope until it has arrived and sends it again after a
 * rollback, and the receiver drops repeats. So a handle is redeemed once. Otherwise a rollback
 * restarts all tasks instead.
 */
public final class Port {

  /** For a bolt that has nothing to output, the pump only notices failures. */
  private static final long SINK_PUMP_MILLIS = 250;

  private record Address(int edge, int task) {}

  private final Station station;
  private final Executor executor;
  private final Seam seam;
  private final boolean isLaunchedHere;
  private final boolean isSink;
  private final Semaphore ready = new Semaphore(0);
  private final Map<Address, Long> sent = new HashMap<>();
  private final Map<Integer, Long> calls = new HashMap<>();
  private final Deque<Envelope> unsent = new ArrayDeque<>();
  private final Deque<Envelope> inFlight = new ArrayDeque<>();
  private volatile long lastWorkNanos = System.nanoTime();

  Port(Station station, Executor executor, Seam seam) {
    this.seam = seam;
    this.station = station;
    this.executor = executor;
    Plan plan = station.host().plan();
    isLaunchedHere = station.host().supervision().isLaunchedHere();
    isSink = plan.forwardEdgesFrom(plan.component(executor.spec().component())).isEmpty();
    executor.onReady(ready::release);
  }

  public Seam seam() {
    return seam;
  }

  public int firstTask() {
    return executor.spec().firstTask();
  }

  /** Whether this task's key keeps the executor's timer running while all is idle. */
  public boolean isPumpedBy(int task) {
    return task == firstTask();
  }

  /**
   * Counts a call for {@code task} and returns the count, for the caller to keep in the runner's
   * state. If {@code stored}, the count that it found there, is behind, there was a rollback.
   */
  public synchronized long countCall(int task, long stored) {
    Long live = calls.get(task);
    if (live != null && live != stored) {
      if (!isLaunchedHere) {
        station
            .host()
            .supervision()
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

  public void receive(Envelope envelope, int task, Runnable ship) throws InterruptedException {
    lastWorkNanos = System.nanoTime();
    Sequencer sequencer = station.sequencer(envelope.parcel().sender(), task);
    if (!isLaunchedHere && sequencer.has(envelope.number())) {
      // Nothing here sends a batch twice, so this is another batch under the same number.
      station
          .host()
          .supervision()
          .fail(
              "Task " + task + " got batches from two copies of one executor",
              new IllegalStateException(
                  "Tuples would be lost, so all tasks must restart. Do not rescale the job, and keep its checkpoints aligned."));
      station.throwIfFailed();
    }
    for (Parcel parcel : sequencer.accept(envelope)) {
      executor.receive(parcel, task, ship);
    }
  }

  public void ship(Consumer<Envelope> out) {
    collect();
    for (Envelope next = take(); next != null; next = take()) {
      out.accept(next);
    }
  }

  /** Returns the next envelope, waiting up to {@code nanos} for one. */
  public @Nullable Envelope poll(long nanos) throws InterruptedException {
    Envelope next = take();
    if (next == null) {
      var unused = ready.tryAcquire(nanos, TimeUnit.NANOSECONDS);
      collect();
      next = take();
    }
    return next;
  }

  public void awaitIdle(long nanos) {
    if (!isSink) {
      executor.awaitIdle(nanos);
    }
  }

  /** Whether output for the input so far may still come. */
  public boolean isBusy() {
    return !isSink && !executor.isIdle();
  }

  /** When to look for output again. */
  public long pumpMillis(boolean isInLockstep) {
    return isSink
        ? SINK_PUMP_MILLIS
        : Pumps.millisAfter(lastWorkNanos, isInLockstep, station.portCount());
  }

  private synchronized void collect() {
    ready.drainPermits();
    while (!inFlight.isEmpty() && station.hasArrived(inFlight.getFirst())) {
      inFlight.removeFirst();
    }
    if (isLaunchedHere && station.host().supervision().isEnded()) {
      return; // The launch reports a failure, and the pipeline ends in order.
    }
    executor.ship(
        parcel -> {
          lastWorkNanos = System.nanoTime();
          unsent.add(
              new Envelope(
                  sent.merge(new Address(parcel.edge(), parcel.task()), 1L, Long::sum) - 1,
                  parcel));
        });
  }

  private synchronized @Nullable Envelope take() {
    Envelope next = unsent.poll();
    if (next != null && isLaunchedHere) {
      inFlight.add(next);
    }
    return next;
  }
}
