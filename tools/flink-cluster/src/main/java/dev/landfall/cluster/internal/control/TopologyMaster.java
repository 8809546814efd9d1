package dev.landfall.cluster.internal.control;

import dev.landfall.internal.launch.TopologyHandle;
import dev.landfall.internal.metrics.RunStats;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.routing.Load;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.storm.utils.Time;

/** A cluster run's status and counts, gathered in one place. Thread safe. */
public final class TopologyMaster implements TopologyHandle {
  /** Three missed heartbeats. A JVM that has frozen must not pass for one with empty queues. */
  private static final long LOAD_LIFE_MILLIS = 3000;

  private record ReportedLoad(Load load, long atMillis) {}

  private final Plan plan;
  private final RunStats stats;
  private final Map<Integer, ReportedLoad> loads = new ConcurrentHashMap<>();
  private final long startedAtMillis;
  private TopologyStatus status;

  public TopologyMaster(Plan plan, long startedAtMillis) {
    this.plan = plan;
    this.startedAtMillis = startedAtMillis;
    stats = new RunStats(plan);
    status =
        new TopologyStatus(
            0,
            plan.submission().isActive()
                ? TopologyStatus.State.ACTIVE
                : TopologyStatus.State.INACTIVE,
            0);
  }

  /** Returns the status that each JVM must apply: active, inactive, killed or ended. */
  public synchronized TopologyStatus currentStatus() {
    if (status.state() == TopologyStatus.State.KILLED
        && Time.currentTimeMillis() >= status.endAtMillis()) {
      set(TopologyStatus.State.ENDED, status.endAtMillis());
    }
    return status;
  }

  /** Takes a status from before a failover, unless there has been a later one. */
  public synchronized void restore(TopologyStatus earlier) {
    status = status.orLater(earlier);
  }

  public void absorb(Heartbeat heartbeat) {
    restore(heartbeat.status());
    stats.absorb(heartbeat.stats());
    long now = Time.currentTimeMillis();
    heartbeat.loads().forEach((task, load) -> loads.put(task, new ReportedLoad(load, now)));
  }

  /** Is empty unless some task has a lasting queue, so that most runs need no such messages. */
  public Optional<LoadUpdate> loadUpdate() {
    Map<Integer, Load> fresh = new HashMap<>();
    loads.forEach(
        (task, reported) -> {
          if (Time.deltaMs(reported.atMillis()) <= LOAD_LIFE_MILLIS) {
            fresh.put(task, reported.load());
          }
        });
    return fresh.values().stream().anyMatch(load -> load.atLeast() > 0)
        ? Optional.of(new LoadUpdate(fresh))
        : Optional.empty();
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
    return (isKilled() ? TopologyStatus.State.KILLED : status.state()).name();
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
    set(TopologyStatus.State.ACTIVE, 0);
  }

  @Override
  public synchronized void deactivate() {
    if (!isKilled()) {
      set(TopologyStatus.State.INACTIVE, 0);
    }
  }

  @Override
  public synchronized void kill(Duration wait) {
    if (status.state() != TopologyStatus.State.ENDED) {
      set(TopologyStatus.State.KILLED, Time.currentTimeMillis() + wait.toMillis());
    }
  }

  private boolean isKilled() {
    return status.state() == TopologyStatus.State.KILLED
        || status.state() == TopologyStatus.State.ENDED;
  }

  /**
   * The version follows the clock, since a master that has failed over may not know the last
   * version yet.
   */
  private void set(TopologyStatus.State state, long endAtMillis) {
    status =
        new TopologyStatus(
            Math.max(status.version() + 1, Time.currentTimeMillis()), state, endAtMillis);
  }
}
