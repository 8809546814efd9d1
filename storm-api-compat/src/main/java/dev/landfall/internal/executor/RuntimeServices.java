package dev.landfall.internal.executor;

import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.worker.Worker;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * What executors take from the JVM: threads, timers, the clock, randomness, and a worker's
 * resources. The test driver passes in its own, and so runs the same code on one thread in
 * simulated time.
 */
public interface RuntimeServices {
  long nanoTime();

  /** Waits. Only code that controls a run calls this, and never an executor. */
  void sleep(Duration time);

  SplittableRandom newRandom();

  /**
   * Returns a thread that has not been started.
   *
   * @param step is {@link Executor#step}
   */
  ExecutorThread newThread(String name, LongSupplier step);

  /** {@code onFailure} is told what any of the timers' work throws. */
  Timers newTimers(String name, Consumer<Throwable> onFailure);

  Worker newWorker(Plan plan, int index);

  /** Names the pools that all tasks of a worker process share, and that have work now. */
  default List<String> busyPools() {
    return List.of();
  }

  /**
   * Whether a worker process has heard from its supervisor lately. After a pause of the whole
   * machine an executor may wake before the thread that would suspend it, so each step asks.
   */
  default boolean isLeaseCurrent() {
    return true;
  }

  /**
   * Runs one part of a shutdown that calls the user's code. A worker process stops waiting for a
   * part that hangs.
   */
  default void runShutdownStep(String name, Runnable step) {
    step.run();
  }
}
