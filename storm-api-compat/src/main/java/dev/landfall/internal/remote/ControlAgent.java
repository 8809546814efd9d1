package dev.landfall.internal.remote;

import dev.landfall.internal.executor.MetricsSnapshot;
import dev.landfall.internal.executor.RunState;
import dev.landfall.internal.executor.RuntimeRegistry;
import dev.landfall.internal.executor.TopologyRuntime;
import dev.landfall.internal.launch.Drain;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.routing.Load;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A cluster run's agent in one JVM. It outlasts restarts of the job. Thread safe. */
public final class ControlAgent {
  private static final Map<String, ControlAgent> BY_RUN = new ConcurrentHashMap<>();

  private final Plan plan;
  private final RunState state;
  private final CompletableFuture<Void> end = new CompletableFuture<>();
  private final AtomicReference<@Nullable Object> reporter = new AtomicReference<>();
  private TopologyStatus status = TopologyStatus.UNKNOWN;

  private ControlAgent(Plan plan) {
    this.plan = plan;
    state = RuntimeRegistry.steered(plan);
  }

  public static ControlAgent of(PackedPlan packed) {
    return BY_RUN.computeIfAbsent(packed.runId(), id -> new ControlAgent(packed.unpack()));
  }

  /** Completes when the tasks here have been closed for good, and the job may finish. */
  public CompletableFuture<Void> end() {
    return end;
  }

  public synchronized void apply(TopologyStatus order) {
    if (order.version() <= status.version() || status.state() == TopologyStatus.State.ENDED) {
      return;
    }
    status = order;
    state.setActive(order.state() == TopologyStatus.State.ACTIVE);
    RuntimeRegistry.of(plan).forEach(TopologyRuntime::wakeAll);
    if (order.state() == TopologyStatus.State.ENDED) {
      new Thread(this::shutDown, "landfall-end").start();
    }
  }

  public synchronized Heartbeat report() {
    Map<Integer, Load> loads = new HashMap<>();
    RuntimeRegistry.of(plan)
        .forEach(runtime -> loads.putAll(runtime.inboxes().loads().survey(runtime.tasks())));
    return new Heartbeat(status, state.stats().snapshot(List.copyOf(loads.keySet())), loads);
  }

  public void hear(LoadUpdate news) {
    RuntimeRegistry.of(plan).forEach(runtime -> runtime.inboxes().loads().hear(news.loads()));
  }

  /**
   * Returns the tasks' metrics to one caller, until it has {@link #leave left}, and none to the
   * others.
   */
  public Map<MetricsSnapshot.Key, Number> metrics(Object caller) {
    Map<MetricsSnapshot.Key, Number> all = new HashMap<>();
    if (reporter.compareAndSet(null, caller) || caller.equals(reporter.get())) {
      RuntimeRegistry.of(plan).forEach(runtime -> all.putAll(MetricsSnapshot.of(runtime)));
    }
    return all;
  }

  public void leave(Object caller) {
    reporter.compareAndSet(caller, null);
  }

  private void shutDown() {
    try {
      Drain.afterKill(plan, state);
      state.end();
      for (TopologyRuntime runtime : RuntimeRegistry.of(plan)) {
        runtime.shutDown();
        runtime.awaitExecutors();
      }
    } finally {
      end.complete(null);
    }
  }
}
