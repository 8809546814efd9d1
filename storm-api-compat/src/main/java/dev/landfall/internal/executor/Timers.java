package dev.landfall.internal.executor;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.storm.utils.Time;

/** Periodic work by Storm's clock, which a test may simulate. Thread safe. */
final class Timers {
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

  private final BiConsumer<Duration, Runnable> realTimer;
  private final List<SimulatedTimer> simulated = new ArrayList<>();

  Timers(BiConsumer<Duration, Runnable> realTimer) {
    this.realTimer = realTimer;
  }

  synchronized void every(Duration period, Runnable work) {
    if (!Time.isSimulating()) {
      realTimer.accept(period, work);
      return;
    }
    if (simulated.isEmpty()) {
      realTimer.accept(POLL, this::runDue);
    }
    simulated.add(new SimulatedTimer(period, work));
  }

  /** As on Storm, an alarm rings once however far the time has jumped. */
  synchronized void runDue() {
    for (SimulatedTimer timer : simulated) {
      if (Time.currentTimeMillis() >= timer.dueMillis) {
        timer.rewind();
        timer.work.run();
      }
    }
  }
}
