package dev.landfall.driver;

import dev.landfall.internal.executor.ExecutorThread;
import dev.landfall.internal.executor.RuntimeServices;
import dev.landfall.internal.executor.Timers;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.worker.Subprocesses;
import dev.landfall.internal.worker.Worker;
import dev.landfall.internal.worker.WorkerAddress;
import dev.landfall.internal.worker.WorkerFiles;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.apache.storm.metrics2.StormMetricRegistry;

/**
 * One JVM's threads and timers, as events of the {@link EventLoop}. It has no files and no metrics
 * reporters.
 */
final class SimulatedJvm implements RuntimeServices {
  private final EventLoop events;
  private boolean isDead;
  private boolean isLeaseCurrent = true;
  private SimulatedThread newest;

  SimulatedJvm(EventLoop events) {
    this.events = events;
  }

  /** As by signal 9: nothing in this JVM runs again, and nothing is closed. */
  void kill() {
    isDead = true;
  }

  boolean isDead() {
    return isDead;
  }

  void outliveLease() {
    isLeaseCurrent = false;
  }

  @Override
  public boolean isLeaseCurrent() {
    return isLeaseCurrent;
  }

  /** Returns the thread of the executor that was started last. */
  SimulatedThread newestThread() {
    return newest;
  }

  @Override
  public long nanoTime() {
    return events.nanoTime();
  }

  @Override
  public void sleep(Duration time) {
    events.run(time, () -> false);
  }

  @Override
  public SplittableRandom newRandom() {
    return events.random.split();
  }

  @Override
  public ExecutorThread newThread(String name, LongSupplier step) {
    newest = new SimulatedThread(events, this, step);
    return newest;
  }

  @Override
  public Timers newTimers(String name, Consumer<Throwable> onFailure) {
    return new Timers() {
      private boolean isShutDown;

      @Override
      public void every(Duration period, Runnable work) {
        afterInRealTime(
            period,
            () -> {
              every(period, work);
              work.run();
            });
      }

      @Override
      public void afterInRealTime(Duration delay, Runnable work) {
        events.after(
            delay.toNanos(),
            () -> {
              if (!isShutDown && !isDead) {
                try {
                  work.run();
                } catch (Throwable e) {
                  onFailure.accept(e);
                }
              }
            });
      }

      @Override
      public void everyInRealTime(Duration period, Runnable work) {
        every(period, work);
      }

      /** This clock never jumps, so no work is overdue. */
      @Override
      public void runDue() {}

      @Override
      public void shutDown() {
        isShutDown = true;
      }
    };
  }

  @Override
  public Worker newWorker(Plan plan, int index) {
    // Storm's registry would start a timer thread and the reporters.
    return new Worker(
        plan,
        index,
        WorkerAddress.inOneJvm(plan),
        noFiles(),
        new StormMetricRegistry() {
          @Override
          public void start(Map<String, Object> conf, int port) {}

          @Override
          public void stop() {}
        });
  }

  private static WorkerFiles noFiles() {
    return new WorkerFiles() {
      @Override
      public String codeDir() {
        return "no code folder";
      }

      @Override
      public String pidDir() {
        return "no pid folder";
      }

      @Override
      public Subprocesses findSubprocesses() {
        return new Subprocesses(List.of());
      }

      @Override
      public void delete() {}
    };
  }
}
