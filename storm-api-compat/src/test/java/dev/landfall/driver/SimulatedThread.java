package dev.landfall.driver;

import dev.landfall.internal.executor.Executor;
import dev.landfall.internal.executor.ExecutorThread;
import java.time.Duration;
import java.util.List;
import java.util.function.LongSupplier;

/** Runs an executor's steps as events. It waits as long as a step asks, unless it is woken. */
final class SimulatedThread implements ExecutorThread {
  private enum State {
    READY,
    RUNNING,
    WAITING,
    ENDED
  }

  private final EventLoop events;
  private final SimulatedJvm jvm;
  private final LongSupplier step;
  private State state = State.READY;
  private boolean isWoken;
  private boolean isInterrupted;
  private long stalledUntilNanos;

  /** Tells the timeout of the present wait from those of waits that a wake has ended. */
  private long waits;

  SimulatedThread(EventLoop events, SimulatedJvm jvm, LongSupplier step) {
    this.events = events;
    this.jvm = jvm;
    this.step = step;
  }

  void stall(Duration time) {
    stalledUntilNanos = events.nanoTime() + time.toNanos();
  }

  @Override
  public void start() {
    events.soon(this::run);
  }

  @Override
  public void wake() {
    if (state == State.WAITING) {
      resume();
    } else {
      isWoken = true;
    }
  }

  @Override
  public boolean isCurrentThread() {
    return state == State.RUNNING;
  }

  @Override
  public void interrupt() {
    isInterrupted = true;
    wake();
  }

  @Override
  public boolean cannotGoOn() {
    return state == State.ENDED;
  }

  @Override
  public void join(long nanos) {
    events.run(Duration.ofNanos(Math.max(0, nanos)), this::cannotGoOn);
  }

  @Override
  public List<StackTraceElement> stack() {
    return List.of();
  }

  private void resume() {
    state = State.READY;
    events.soon(this::run);
  }

  private void run() {
    if (jvm.isDead()) {
      return;
    }
    if (events.nanoTime() < stalledUntilNanos) {
      events.after(stalledUntilNanos - events.nanoTime(), this::run);
      return;
    }
    state = State.RUNNING;
    if (isInterrupted) {
      Thread.currentThread().interrupt();
    }
    long waitNanos = step.getAsLong();
    isInterrupted = Thread.interrupted();
    if (waitNanos == Executor.STOPPED) {
      state = State.ENDED;
    } else if (waitNanos == 0) {
      resume();
    } else if (isWoken || isInterrupted) {
      isWoken = false;
      resume();
    } else {
      state = State.WAITING;
      long wait = ++waits;
      events.after(
          waitNanos,
          () -> {
            if (state == State.WAITING && waits == wait) {
              resume();
            }
          });
    }
  }
}
