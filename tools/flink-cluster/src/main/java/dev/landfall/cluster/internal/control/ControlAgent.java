package dev.landfall.cluster.internal.control;

import dev.landfall.internal.link.TopologySettings;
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
  private TopologySettings settings = TopologySettings.AS_SUBMITTED;
  private long appliedUpdate;

  private ControlAgent(Supervisor supervisor) {
    this.supervisor = supervisor;
  }

  /** Returns the agent that all control operators of the job share in this JVM. */
  public static ControlAgent of(Supervisor supervisor) {
    return supervisor.engineState().get(ControlAgent.class, () -> new ControlAgent(supervisor));
  }

  /** Of two statuses the later one counts. */
  public synchronized void apply(MasterUpdate update) {
    if (status.state() != TopologyStatus.State.ENDED) {
      status = status.orLater(update.status());
      settings = settings.orLater(update.settings());
      supervisor.setSettings(settings);
      supervisor.setActive(status.state() == TopologyStatus.State.ACTIVE && !update.isDraining());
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
    appliedUpdate = update.id();
  }

  /** Ends the workers without the master's word, which learns of it from the next heartbeat. */
  public synchronized void end() {
    long now = Time.currentTimeMillis();
    apply(
        new MasterUpdate(
            appliedUpdate,
            new TopologyStatus(
                Math.max(status.version() + 1, now), TopologyStatus.State.ENDED, now),
            null,
            Map.of(),
            settings,
            false));
  }

  public synchronized Heartbeat heartbeat() {
    return new Heartbeat(
        appliedUpdate,
        status,
        supervisor.report(),
        supervisor.stats(),
        supervisor.loads(),
        settings,
        supervisor.health());
  }

  public synchronized TopologyStatus.State state() {
    return status.state();
  }

  /**
   * Is true for the first caller, until that calls {@link #stopReading}, so that a JVM with several
   * slots shows each gauge once.
   */
  public boolean mayReadMetrics(Object caller) {
    return metricsReader.compareAndSet(null, caller) || caller.equals(metricsReader.get());
  }

  public void stopReading(Object caller) {
    metricsReader.compareAndSet(caller, null);
  }
}
