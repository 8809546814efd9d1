package dev.landfall.internal.runtime;

import dev.landfall.internal.executor.ExecutorThread;
import dev.landfall.internal.executor.RuntimeServices;
import dev.landfall.internal.executor.Timers;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.worker.TemporaryWorkerFiles;
import dev.landfall.internal.worker.Worker;
import dev.landfall.internal.worker.WorkerAddress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.apache.storm.metrics2.StormMetricRegistry;
import org.apache.storm.shade.com.google.common.util.concurrent.Uninterruptibles;
import org.jspecify.annotations.Nullable;

/** Real threads, time, randomness and files. */
public class JvmServices implements RuntimeServices {
  /** The loader of Storm and the user's jar. An engine's own loader must not reach user code. */
  static final ClassLoader TOPOLOGY_LOADER = JvmServices.class.getClassLoader();

  @Override
  public long nanoTime() {
    return System.nanoTime();
  }

  @Override
  public void sleep(Duration time) {
    Uninterruptibles.sleepUninterruptibly(time);
  }

  @Override
  public SplittableRandom newRandom() {
    return new SplittableRandom();
  }

  @Override
  public ExecutorThread newThread(String name, LongSupplier step) {
    return new JvmExecutorThread(name, step, null);
  }

  @Override
  public Timers newTimers(String name, Consumer<Throwable> onFailure) {
    return new JvmTimers(name, onFailure);
  }

  @Override
  public Worker newWorker(Plan plan, int index) {
    try {
      return new Worker(
          plan,
          index,
          WorkerAddress.inOneJvm(plan),
          new TemporaryWorkerFiles(),
          new StormMetricRegistry());
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Cannot make a worker's folder. Point java.io.tmpdir at a writable one.", e);
    }
  }

  static Thread newDaemon(@Nullable ThreadGroup group, Runnable work, String name) {
    Thread thread = new Thread(group, work, name);
    thread.setDaemon(true);
    thread.setContextClassLoader(TOPOLOGY_LOADER);
    return thread;
  }
}
