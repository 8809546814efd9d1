package dev.landfall.internal.executor;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.storm.utils.Time;

/** Periodic work by Storm's clock, which a test may simulate. Thread safe. */
final class Alarms {
  /** Nothing says when simulated time has moved. */
  private static final Duration POLL = Duration.ofMillis(5);

  private static final class Alarm {
    final Duration period;
    final Runnable work;
    long dueMillis;

    Alarm(Duration period, Runnable work) {
      this.period = period;
      this.work = work;
      rewind();
    }

    void rewind() {
      dueMillis = Time.currentTimeMillis() + period.toMillis();
    }
  }

  private final BiConsumer<Duration, Runnable> realTimer;
  private final List<Alarm> simulated = new ArrayList<>();

  Alarms(BiConsumer<Duration, Runnable> realTimer) {
    this.realTimer = realTimer;
  }

  synchronized void every(Duration period, Runnable work) {
    if (!Time.isSimulating()) {
      realTimer.accept(period, work);
      return;
    }
    if (simulated.isEmpty()) {
      realTimer.accept(POLL, this::ringDue);
    }
    simulated.add(new Alarm(period, work));
  }

  /** As on Storm, an alarm rings once however far the time has jumped. */
  synchronized void ringDue() {
    for (Alarm alarm : simulated) {
      if (Time.currentTimeMillis() >= alarm.dueMillis) {
        alarm.rewind();
        alarm.work.run();
      }
    }
  }
}
