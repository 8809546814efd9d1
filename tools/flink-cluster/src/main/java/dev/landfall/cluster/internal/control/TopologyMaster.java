package dev.landfall.cluster.internal.control;

import dev.landfall.internal.assignment.Assigner;
import dev.landfall.internal.assignment.Assignment;
import dev.landfall.internal.health.Health;
import dev.landfall.internal.health.WorkerHealth;
import dev.landfall.internal.launch.TopologyHandle;
import dev.landfall.internal.link.LinkId;
import dev.landfall.internal.link.TopologySettings;
import dev.landfall.internal.link.WorkerState;
import dev.landfall.internal.metrics.RunStats;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.routing.Load;
import dev.landfall.internal.worker.WorkerAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.apache.storm.generated.LogConfig;
import org.apache.storm.utils.Time;
import org.jspecify.annotations.Nullable;

/** A cluster run's status, counts and assignment of workers, gathered in one place. Thread safe. */
public final class TopologyMaster implements TopologyHandle {
  /** Three missed heartbeats. A JVM that has frozen must not pass for one with empty queues. */
  private static final long LOAD_LIFE_MILLIS = 3000;

  private record ReportedLoad(Load load, long atMillis) {}

  private final Plan plan;
  private final RunStats stats;
  private final Map<Integer, ReportedLoad> loads = new ConcurrentHashMap<>();
  private final long startedAtMillis;
  private final Assigner assigner;
  private final WorkerReports reports;
  private List<WorkerAddress> workers;
  private TopologyStatus status;
  private TopologySettings settings = TopologySettings.AS_SUBMITTED;
  private boolean isDraining;
  private @Nullable MasterUpdate lastUpdate;

  public TopologyMaster(Plan plan, long startedAtMillis) {
    this.plan = plan;
    this.startedAtMillis = startedAtMillis;
    stats = new RunStats(plan);
    assigner = new Assigner(plan.workerCount(), LinkId.allOf(plan), Time::currentTimeMillis);
    reports = new WorkerReports(plan.workerCount());
    workers = WorkerAddress.inOneJvm(plan);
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

  /** {@code slot} is the index of the control operator's subtask that has sent the heartbeat. */
  public synchronized void absorb(int slot, Heartbeat heartbeat) {
    assigner.absorb(slot, heartbeat.report());
    restore(heartbeat.status());
    settings = settings.orLater(heartbeat.settings());
    reports.absorb(slot, heartbeat.workers());
    stats.absorb(heartbeat.stats());
    long now = Time.currentTimeMillis();
    heartbeat.loads().forEach((task, load) -> loads.put(task, new ReportedLoad(load, now)));
  }

  /** Says that the control operator's subtask of that index has failed. */
  public synchronized void forget(int slot) {
    assigner.forget(slot);
    reports.forget(slot);
  }

  /** Returns what each TaskManager must apply now. */
  public synchronized MasterUpdate update() {
    Assignment assignment = assigner.current().orElse(null);
    if (assignment != null && assignment.routes() != null) {
      workers = assignment.routes().workers().stream().map(WorkerState::address).toList();
    }
    TopologyStatus current = currentStatus();
    long id =
        lastUpdate != null
                && lastUpdate.status().equals(current)
                && lastUpdate.settings().equals(settings)
                && lastUpdate.isDraining() == isDraining
                && Objects.equals(lastUpdate.assignment(), assignment)
            ? lastUpdate.id()
            : ThreadLocalRandom.current().nextLong();
    lastUpdate = new MasterUpdate(id, current, assignment, lastingLoads(), settings, isDraining);
    return lastUpdate;
  }

  /** See {@link MasterUpdate#isDraining}. */
  public synchronized void setDraining(boolean draining) {
    isDraining = draining;
  }

  public synchronized List<WorkerHealth> workerHealth() {
    return reports.fresh();
  }

  @Override
  public synchronized Optional<Health> health() {
    return Optional.of(reports.health());
  }

  @Override
  public synchronized void addCredentials(Map<String, String> uploaded) {
    settings = settings.withCredentials(uploaded);
  }

  synchronized void changeLogLevels(LogConfig changes) {
    settings = settings.withLogLevels(changes);
  }

  synchronized TopologySettings settings() {
    return settings;
  }

  @Override
  public synchronized List<WorkerAddress> workers() {
    return workers;
  }

  private Map<Integer, Load> lastingLoads() {
    Map<Integer, Load> fresh = new HashMap<>();
    loads.forEach(
        (task, reported) -> {
          if (Time.deltaMs(reported.atMillis()) <= LOAD_LIFE_MILLIS) {
            fresh.put(task, reported.load());
          }
        });
    return fresh.values().stream().anyMatch(load -> load.atLeast() > 0) ? fresh : Map.of();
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
