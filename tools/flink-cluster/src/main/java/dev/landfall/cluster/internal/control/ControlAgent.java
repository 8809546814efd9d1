package dev.landfall.cluster.internal.control;

import dev.landfall.internal.metrics.MetricsSnapshot;
import dev.landfall.internal.supervisor.Supervisor;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.storm.utils.Time;
import org.jspecify.annotations.Nullable;

/**
 * Applies the {@link TopologyMaster}'s updates to the supervisor in one TaskManager, and makes that
 * TaskManager's heartbeats. It outlasts restarts of the job. Thread safe.
 */
public final class ControlAgent {
  private final Supervisor supervisor;
  private final AtomicReference<@Nullable Object> metricsReader = new AtomicReference<>();
  private TopologyStatus status = TopologyStatus.UNKNOWN;

  private ControlAgent(Supervisor supervisor) {
    this.supervisor = supervisor;
  }

  /** Returns the agent that all control operators of the job share in this JVM. */
  public static ControlAgent of(Supervisor supervisor) {
    return supervisor.engineState().get(ControlAgent.class, () -> new ControlAgent(supervisor));
  }

  /** Of two statuses the later one counts. */
  public synchronized void apply(MasterUpdate update) {
    if (update.status().version() > status.version()
        && status.state() != TopologyStatus.State.ENDED) {
      status = update.status();
      supervisor.setActive(status.state() == TopologyStatus.State.ACTIVE);
      if (status.state() == TopologyStatus.State.ENDED) {
        supervisor.stop();
      }
    }
    if (update.assignment() != null) {
      supervisor.apply(update.assignment());
    }
    if (!update.loads().isEmpty()) {
      supervisor.setLoads(update.loads());
    }
  }

  /** Ends the workers without the master's word, which learns of it from the next heartbeat. */
  public synchronized void end() {
    long now = Time.currentTimeMillis();
    apply(
        new MasterUpdate(
            new TopologyStatus(
                Math.max(status.version() + 1, now), TopologyStatus.State.ENDED, now),
            null,
            Map.of()));
  }

  public synchronized Heartbeat heartbeat() {
    return new Heartbeat(status, supervisor.report(), supervisor.stats(), supervisor.loads());
  }

  /**
   * Returns the tasks' metrics to the first caller, until that calls {@link #stopReading}. Other
   * callers get none, so that a JVM with several slots shows each gauge once.
   */
  public Map<MetricsSnapshot.Key, Number> metrics(Object caller) {
    return metricsReader.compareAndSet(null, caller) || caller.equals(metricsReader.get())
        ? supervisor.metrics()
        : Map.of();
  }

  public void stopReading(Object caller) {
    metricsReader.compareAndSet(caller, null);
  }
}
