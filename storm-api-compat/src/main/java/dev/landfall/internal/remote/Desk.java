package dev.landfall.internal.remote;

import dev.landfall.internal.launch.Live;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.stats.RunStats;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.apache.storm.utils.Time;

/** A steered run's status and counts, gathered in one place. Thread safe. */
public final class Desk implements Live {
  private final Plan plan;
  private final RunStats stats;
  private final long startedAtMillis;
  private Status status;

  public Desk(Plan plan, long startedAtMillis) {
    this.plan = plan;
    this.startedAtMillis = startedAtMillis;
    stats = new RunStats(plan);
    status =
        new Status(
            0, plan.submission().isActive() ? Status.State.ACTIVE : Status.State.INACTIVE, 0);
  }

  /** Returns what the posts are to do now. */
  public synchronized Status order() {
    if (status.state() == Status.State.KILLED && Time.currentTimeMillis() >= status.endAtMillis()) {
      set(Status.State.ENDED, status.endAtMillis());
    }
    return status;
  }

  /** Takes a status from before a failover, unless there has been a later one. */
  public synchronized void recall(Status earlier) {
    status = status.orLater(earlier);
  }

  public void absorb(Report report) {
    recall(report.status());
    stats.absorb(report.stats());
  }

  @Override
  public Plan plan() {
    return plan;
  }

  @Override
  public RunStats stats() {
    return stats;
  }

  @Override
  public synchronized String status() {
    return (isKilled() ? Status.State.KILLED : status.state()).name();
  }

  @Override
  public int uptimeSeconds() {
    return (int) TimeUnit.MILLISECONDS.toSeconds(Math.max(0, Time.deltaMs(startedAtMillis)));
  }

  @Override
  public synchronized void activate() {
    if (isKilled()) {
      throw new IllegalStateException(
          "Topology \"" + plan.submission().name() + "\" has been killed. Submit it again.");
    }
    set(Status.State.ACTIVE, 0);
  }

  @Override
  public synchronized void deactivate() {
    if (!isKilled()) {
      set(Status.State.INACTIVE, 0);
    }
  }

  @Override
  public synchronized void kill(Duration wait) {
    if (status.state() != Status.State.ENDED) {
      set(Status.State.KILLED, Time.currentTimeMillis() + wait.toMillis());
    }
  }

  private boolean isKilled() {
    return status.state() == Status.State.KILLED || status.state() == Status.State.ENDED;
  }

  /** By the clock, as a desk that has failed over may not know the last version yet. */
  private void set(Status.State state, long endAtMillis) {
    status =
        new Status(Math.max(status.version() + 1, Time.currentTimeMillis()), state, endAtMillis);
  }
}
