package dev.landfall.internal.workerprocess;

import dev.landfall.internal.executor.ExecutorThread;
import dev.landfall.internal.link.Daemons;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.runtime.JvmExecutorThread;
import dev.landfall.internal.runtime.JvmServices;
import dev.landfall.internal.worker.Worker;
import dev.landfall.internal.worker.WorkerAddress;
import dev.landfall.internal.worker.WorkerFolder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.LongSupplier;
import org.apache.storm.Config;
import org.apache.storm.metrics2.StormMetricRegistry;
import org.apache.storm.shade.com.google.common.util.concurrent.Uninterruptibles;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The JVM's services in a worker process, which has its own folder and a limit on its shutdown.
 * Thread safe.
 */
final class WorkerServices extends JvmServices {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerServices.class);

  private final WorkerFolder folder;
  private final Lease lease;
  private final Map<Thread, String> shutdownSteps = new ConcurrentHashMap<>();
  private List<WorkerAddress> addresses = List.of();
  private Map<String, Long> blobVersions = Map.of();
  private @Nullable Worker worker;
  private volatile long deadlineNanos;

  WorkerServices(WorkerFolder folder, Lease lease) {
    this.folder = folder;
    this.lease = lease;
  }

  @Override
  public boolean isLeaseCurrent() {
    return lease.isCurrent();
  }

  synchronized void setAddresses(List<WorkerAddress> latest) {
    addresses = latest;
    if (worker != null) {
      worker.locate(latest);
    }
  }

  synchronized void setBlobVersions(Map<String, Long> latest) {
    blobVersions = latest;
    if (worker != null) {
      worker.setBlobVersions(latest);
    }
  }

  @Override
  public synchronized Worker newWorker(Plan plan, int index) {
    worker = new Worker(plan, index, addresses, folder, new StormMetricRegistry());
    worker.setBlobVersions(blobVersions);
    return worker;
  }

  @Override
  public synchronized List<String> busyPools() {
    List<String> busy = new ArrayList<>();
    if (worker != null
        && worker.context().getSharedExecutor() instanceof ThreadPoolExecutor shared
        && shared.getActiveCount() > 0) {
      busy.add("of Storm's shared executor");
    }
    if (!ForkJoinPool.commonPool().isQuiescent()) {
      busy.add("of the common pool");
    }
    return busy;
  }

  @Override
  public ExecutorThread newThread(String name, LongSupplier step) {
    return new JvmExecutorThread(name, step, new ThreadGroup(name));
  }

  /**
   * Runs a shutdown, and reports those of its steps that have not returned within {@code limit}.
   */
  void shutDownWithin(Duration limit, Runnable shutdown) {
    deadlineNanos = nanoTime() + limit.toNanos();
    shutdown.run();
    shutdownSteps.forEach(
        (thread, name) -> {
          Uninterruptibles.joinUninterruptibly(
              thread, deadlineNanos - nanoTime(), TimeUnit.NANOSECONDS);
          if (thread.isAlive()) {
            Throwable place = new TimeoutException("This is where the cleanup hangs");
            place.setStackTrace(thread.getStackTrace());
            LOG.error(
                "{} did not close in time. Mend the cleanup, or raise {}",
                name,
                Config.SUPERVISOR_WORKER_SHUTDOWN_SLEEP_SECS,
                place);
          }
        });
  }

  /** After half of the time that is left, the next step begins beside this one. */
  @Override
  public void runShutdownStep(String name, Runnable step) {
    Thread thread = Daemons.start("worker-cleanup", step);
    shutdownSteps.put(thread, name);
    Uninterruptibles.joinUninterruptibly(
        thread, (deadlineNanos - nanoTime()) / 2, TimeUnit.NANOSECONDS);
  }
}
