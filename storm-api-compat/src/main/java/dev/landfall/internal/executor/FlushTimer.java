package dev.landfall.internal.executor;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;

/**
 * Sends what busy or blocked components have emitted. It rests while every outbox is empty, so that
 * a quiet worker's timer thread does not wake 500 times a second. Thread safe.
 */
public final class FlushTimer {
  /** A batch is offered for sending after one to two of these periods. */
  private static final Duration PERIOD = Duration.ofMillis(2);

  private enum State {
    RESTING,
    RUNNING,
    /** Running, and woken since the last pass began. */
    WOKEN
  }

  private final Timers timers;
  private final BooleanSupplier flush;
  private final AtomicReference<State> state = new AtomicReference<>(State.RESTING);

  /** {@code flush} sends the stale batches, and returns whether any outbox still holds a batch. */
  public FlushTimer(Timers timers, BooleanSupplier flush) {
    this.timers = timers;
    this.flush = flush;
  }

  /** Call it after an empty outbox has got a tuple or an ack. */
  public void wake() {
    if (state.get() != State.WOKEN && state.getAndSet(State.WOKEN) == State.RESTING) {
      try {
        timers.afterInRealTime(Duration.ZERO, this::pass);
      } catch (RuntimeException | Error e) {
        state.set(State.RESTING); // The worker may outlive one task's stack overflow.
        throw e;
      }
    }
  }

  /** It outlasts a wake by one period, so that a steady flow never pays for starting it. */
  private void pass() {
    boolean wasWoken = state.getAndSet(State.RUNNING) == State.WOKEN;
    if (flush.getAsBoolean() || wasWoken || !state.compareAndSet(State.RUNNING, State.RESTING)) {
      timers.afterInRealTime(PERIOD, this::pass);
    }
  }
}
