package dev.landfall.cluster.internal.control;

import dev.landfall.internal.metrics.MetricsSnapshot;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.routing.Load;
import dev.landfall.internal.runtime.HostedRun;
import dev.landfall.internal.runtime.RuntimeRegistry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Applies the {@link TopologyMaster}'s status to the tasks in one JVM of a cluster job, and makes
 * that JVM's heartbeats. It outlasts restarts of the job. Thread safe.
 */
public final class ControlAgent {
  private final HostedRun run;
  private final AtomicReference<@Nullable Object> metricsReader = new AtomicReference<>();
  private TopologyStatus status = TopologyStatus.UNKNOWN;

  private ControlAgent(HostedRun run) {
    this.run = run;
  }

  /** Returns the agent that all control operators of the job share in this JVM. */
  public static ControlAgent of(PackedPlan packed) {
    HostedRun run = RuntimeRegistry.runOf(packed);
    return run.engineState().get(ControlAgent.class, () -> new ControlAgent(run));
  }

  /** Activates, deactivates or shuts down the tasks, unless a later status has come before. */
  public synchronized void apply(TopologyStatus latest) {
    if (latest.version() <= status.version() || status.state() == TopologyStatus.State.ENDED) {
      return;
    }
    status = latest;
    run.setActive(latest.state() == TopologyStatus.State.ACTIVE);
    if (latest.state() == TopologyStatus.State.ENDED) {
      new Thread(() -> run.shutDown(HostedRun.DRAIN_AFTER_KILL), "landfall-end").start();
    }
  }

  public void apply(LoadUpdate update) {
    run.runtimes().forEach(runtime -> runtime.inboxes().loads().update(update.loads()));
  }

  public synchronized Heartbeat heartbeat() {
    Map<Integer, Load> loads = new HashMap<>();
    run.runtimes()
        .forEach(runtime -> loads.putAll(runtime.inboxes().loads().survey(runtime.tasks())));
    return new Heartbeat(status, run.state().stats().snapshot(List.copyOf(loads.keySet())), loads);
  }

  /**
   * Returns the tasks' metrics to the first caller, until that calls {@link #stopReading}. Other
   * callers get none, so that a JVM with several slots shows each gauge once.
   */
  public Map<MetricsSnapshot.Key, Number> metrics(Object caller) {
    Map<MetricsSnapshot.Key, Number> all = new HashMap<>();
    if (metricsReader.compareAndSet(null, caller) || caller.equals(metricsReader.get())) {
      run.runtimes().forEach(runtime -> all.putAll(runtime.metrics()));
    }
    return all;
  }

  public void stopReading(Object caller) {
    metricsReader.compareAndSet(caller, null);
  }
}
