package dev.landfall.internal.supervisor;

import dev.landfall.internal.assignment.Assignment;
import dev.landfall.internal.health.WorkerHealth;
import dev.landfall.internal.link.ControlMessage;
import dev.landfall.internal.link.TopologySettings;
import dev.landfall.internal.metrics.MetricsSnapshot;
import dev.landfall.internal.metrics.RunStats;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.routing.Load;
import java.util.Map;
import java.util.Optional;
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

  final WorkerRecord record = new WorkerRecord();
  private final int index;
  private final BlobCalls blobs;
  private final RunStats stats;
  private final Parent parent;
  private volatile Map<Integer, Load> loads = Map.of();
  private volatile long loadsAtNanos;
  private volatile Map<MetricsSnapshot.Key, Number> metrics = Map.of();

  /** The process that the next four fields are about. */
  private @Nullable WorkerProcess process;

  private long lapses;
  private long confirmedLapses;
  private ControlMessage.@Nullable Directive lastSent;
  private ControlMessage.@Nullable Settings lastSettings;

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
    this.index = index;
    blobs = new BlobCalls(machine.blobs());
    slot = new WorkerSlot(plan, index, machine, stats, this);
    var unused = slot.termination().thenRun(blobs::endTransfers);
  }

  /** Is empty until the worker has a port. */
  synchronized Optional<WorkerHealth> health() {
    return Optional.ofNullable(slot.state())
        .map(
            state ->
                record.health(
                    index,
                    state.address(),
                    slot.serving(),
                    lastSent != null && lastSent.isLinked()));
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
      WorkerProcess serving,
      boolean isLinked,
      boolean isActive,
      Assignment.Routes routes,
      TopologySettings ofTopology) {
    follow(serving);
    ControlMessage.Settings settings = new ControlMessage.Settings(ofTopology, slot.blobVersions());
    if (!settings.equals(lastSettings)) {
      lastSettings = settings;
      serving.send(settings);
    }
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
    record.noteDeaths(slot.deaths());
    parent.onChange();
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The callback passes a failure on.
  public void onMessage(WorkerProcess from, ControlMessage message) {
    if (message instanceof ControlMessage.Heartbeat heartbeat) {
      stats.absorb(heartbeat.stats());
      record.note(from, heartbeat);
      loads = heartbeat.loads();
      loadsAtNanos = System.nanoTime();
      if (from.isServing()) {
        parent.checkLease(() -> noteLapses(from, heartbeat.lapses()));
      }
    } else if (message instanceof ControlMessage.Metrics latest) {
      metrics = latest.values();
    } else if (message instanceof ControlMessage.Crash crash) {
      stats.absorb(crash.stats());
      record.note(from, crash.stats().incidents());
    } else if (message instanceof ControlMessage.NimbusCall call) {
      answer(call)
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

  private CompletableFuture<byte[]> answer(ControlMessage.NimbusCall call) {
    return switch (call.subject()) {
      case OWN_TOPOLOGY -> parent.callNimbus(true, call.call());
      case CLUSTER -> parent.callNimbus(false, call.call());
      case BLOBS -> blobs.answer(call.call());
    };
  }

  private void follow(WorkerProcess latest) {
    if (!latest.equals(process)) {
      process = latest;
      lapses = 0;
      confirmedLapses = 0;
      lastSent = null;
      lastSettings = null;
    }
  }
}
