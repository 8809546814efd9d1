package dev.landfall.internal.runtime;

import dev.landfall.internal.executor.Timers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.storm.utils.Time;

/** Timers on a thread of their own. While Storm's clock is simulated, that thread polls it. */
final class JvmTimers implements Timers {
  /** Nothing says when simulated time has moved. */
  private static final Duration POLL = Duration.ofMillis(5);

  private static final class SimulatedTimer {
    final Duration period;
    final Runnable work;
    long dueMillis;

    SimulatedTimer(Duration period, Runnable work) {
      this.period = period;
      this.work = work;
      rewind();
    }

    void rewind() {
      dueMillis = Time.currentTimeMillis() + period.toMillis();
    }
  }

  private final ScheduledExecutorService thread;
  private final Consumer<Throwable> onFailure;
  private final List<SimulatedTimer> simulated = new ArrayList<>();

  JvmTimers(String name, Consumer<Throwable> onFailure) {
    this.onFailure = onFailure;
    // The thread may be started by an executor, and must not pass for one of its tasks'.
    ThreadGroup group = Thread.currentThread().getThreadGroup();
    thread =
        new ScheduledThreadPoolExecutor(
            1,
            work -> JvmServices.newDaemon(group, work, name),
            new ThreadPoolExecutor.DiscardPolicy());
  }

  @Override
  public synchronized void every(Duration period, Runnable work) {
    if (!Time.isSimulating()) {
      everyInRealTime(period, work);
      return;
    }
    if (simulated.isEmpty()) {
      everyInRealTime(POLL, this::runDue);
    }
    simulated.add(new SimulatedTimer(period, work));
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The work ends with the thread.
  public void everyInRealTime(Duration period, Runnable work) {
    thread.scheduleWithFixedDelay(
        guarded(work), period.toMillis(), period.toMillis(), TimeUnit.MILLISECONDS);
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The work ends with the thread.
  public void afterInRealTime(Duration delay, Runnable work) {
    thread.schedule(guarded(work), delay.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** As on Storm, a timer fires once however far the time has jumped. */
  @Override
  public synchronized void runDue() {
    for (SimulatedTimer timer : simulated) {
      if (Time.currentTimeMillis() >= timer.dueMillis) {
        timer.rewind();
        timer.work.run();
      }
    }
  }

  @Override
  public void shutDown() {
    thread.shutdownNow();
  }

  /** An executor service would keep a failure to itself. */
  private Runnable guarded(Runnable work) {
    return () -> {
      try {
        work.run();
      } catch (Throwable e) {
        onFailure.accept(e);
      }
    };
  }
}
