package dev.landfall.internal.supervisor;

import dev.landfall.internal.assignment.Assignment;
import dev.landfall.internal.link.ControlMessage;
import dev.landfall.internal.metrics.MetricsSnapshot;
import dev.landfall.internal.metrics.RunStats;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.routing.Load;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.storm.shade.com.google.common.base.Throwables;
import org.jspecify.annotations.Nullable;

/** What a supervisor has heard from one worker, and what it has last told it. Thread safe. */
final class SupervisedWorker implements WorkerProcess.Listener {
  /** The supervisor, which is called without this object's lock. */
  interface Parent {
    void onChange();

    /**
     * Asks under the supervisor's lock, and has the topology master confirm the workers anew if so.
     */
    void checkLease(BooleanSupplier hasLapsed);

    CompletableFuture<byte[]> callNimbus(boolean isOfOwnTopology, byte[] call);
  }

  final Assignment.Owner owner;
  final WorkerSlot slot;

  private final RunStats stats;
  private final Parent parent;
  private volatile Map<Integer, Load> loads = Map.of();
  private volatile long loadsAtNanos;
  private volatile Map<MetricsSnapshot.Key, Number> metrics = Map.of();

  /** The process that the next three fields are about. */
  private @Nullable WorkerProcess process;

  private long lapses;
  private long confirmedLapses;
  private ControlMessage.@Nullable Directive lastSent;

  SupervisedWorker(
      Plan plan,
      int index,
      Assignment.Owner owner,
      Machine machine,
      RunStats stats,
      Parent parent) {
    this.owner = owner;
    this.stats = stats;
    this.parent = parent;
    slot = new WorkerSlot(plan, index, machine, stats, this);
  }

  /** A frozen worker must not pass for one with short queues. */
  Map<Integer, Load> loads() {
    return System.nanoTime() - loadsAtNanos < TimeUnit.SECONDS.toNanos(2) ? loads : Map.of();
  }

  Map<MetricsSnapshot.Key, Number> metrics() {
    return metrics;
  }

  /** Says that the master has confirmed the worker, after all the lapses that are known here. */
  synchronized void confirm() {
    confirmedLapses = lapses;
  }

  /** Tells the process, unless it knows all this. */
  synchronized void direct(
      WorkerProcess serving, boolean isLinked, boolean isActive, Assignment.Routes routes) {
    follow(serving);
    ControlMessage.Directive directive =
        new ControlMessage.Directive(
            isLinked, confirmedLapses, isActive, routes.generation(), routes.workers());
    if (!directive.equals(lastSent)) {
      lastSent = directive;
      serving.send(directive);
    }
  }

  private synchronized boolean noteLapses(WorkerProcess from, long count) {
    follow(from);
    boolean isNew = count > lapses;
    lapses = count;
    return isNew;
  }

  @Override
  public void onChange() {
    parent.onChange();
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The callback passes a failure on.
  public void onMessage(WorkerProcess from, ControlMessage message) {
    if (message instanceof ControlMessage.Heartbeat heartbeat) {
      stats.absorb(heartbeat.stats());
      loads = heartbeat.loads();
      loadsAtNanos = System.nanoTime();
      if (from.isServing()) {
        parent.checkLease(() -> noteLapses(from, heartbeat.lapses()));
      }
    } else if (message instanceof ControlMessage.Metrics latest) {
      metrics = latest.values();
    } else if (message instanceof ControlMessage.Crash crash) {
      stats.absorb(crash.stats());
    } else if (message instanceof ControlMessage.NimbusCall call) {
      parent
          .callNimbus(call.isOfOwnTopology(), call.call())
          .whenComplete(
              (answer, failure) ->
                  from.send(
                      failure == null
                          ? new ControlMessage.NimbusReply(call.number(), answer, null)
                          : new ControlMessage.NimbusReply(
                              call.number(),
                              new byte[0],
                              Throwables.getRootCause(failure).toString())));
    }
  }

  private void follow(WorkerProcess latest) {
    if (!latest.equals(process)) {
      process = latest;
      lapses = 0;
      confirmedLapses = 0;
      lastSent = null;
    }
  }
}
