package dev.landfall.internal.remote;

import dev.landfall.internal.executor.Host;
import dev.landfall.internal.executor.Hosts;
import dev.landfall.internal.executor.Readings;
import dev.landfall.internal.executor.Supervision;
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

/** A steered run's agent in one JVM. It outlasts restarts of the job. Thread safe. */
public final class Post {
  private static final Map<String, Post> BY_RUN = new ConcurrentHashMap<>();

  private final Plan plan;
  private final Supervision supervision;
  private final CompletableFuture<Void> end = new CompletableFuture<>();
  private final AtomicReference<@Nullable Object> reporter = new AtomicReference<>();
  private Status status = Status.UNKNOWN;

  private Post(Plan plan) {
    this.plan = plan;
    supervision = Hosts.steered(plan);
  }

  public static Post of(PackedPlan packed) {
    return BY_RUN.computeIfAbsent(packed.runId(), id -> new Post(packed.unpack()));
  }

  /** Completes when the tasks here have been closed for good, and the job may finish. */
  public CompletableFuture<Void> end() {
    return end;
  }

  public synchronized void obey(Status order) {
    if (order.version() <= status.version() || status.state() == Status.State.ENDED) {
      return;
    }
    status = order;
    supervision.setActive(order.state() == Status.State.ACTIVE);
    Hosts.of(plan).forEach(Host::wakeAll);
    if (order.state() == Status.State.ENDED) {
      new Thread(this::shutDown, "landfall-end").start();
    }
  }

  public synchronized Report report() {
    Map<Integer, Load> loads = new HashMap<>();
    Hosts.of(plan).forEach(host -> loads.putAll(host.exchange().loads().survey(host.tasks())));
    return new Report(status, supervision.stats().snapshot(List.copyOf(loads.keySet())), loads);
  }

  public void hear(LoadNews news) {
    Hosts.of(plan).forEach(host -> host.exchange().loads().hear(news.loads()));
  }

  /**
   * Returns the tasks' metrics to one caller, until it has {@link #leave left}, and none to the
   * others.
   */
  public Map<Readings.Key, Number> readings(Object caller) {
    Map<Readings.Key, Number> all = new HashMap<>();
    if (reporter.compareAndSet(null, caller) || caller.equals(reporter.get())) {
      Hosts.of(plan).forEach(host -> all.putAll(Readings.of(host)));
    }
    return all;
  }

  public void leave(Object caller) {
    reporter.compareAndSet(caller, null);
  }

  private void shutDown() {
    try {
      Drain.afterKill(plan, supervision);
      supervision.end();
      for (Host host : Hosts.of(plan)) {
        host.shutDown();
        host.awaitExecutors();
      }
    } finally {
      end.complete(null);
    }
  }
}
