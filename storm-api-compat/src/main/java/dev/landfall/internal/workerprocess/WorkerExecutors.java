package dev.landfall.internal.workerprocess;

import dev.landfall.internal.executor.Executor;
import dev.landfall.internal.link.ControlMessage;
import dev.landfall.internal.link.Daemons;
import dev.landfall.internal.link.WorkerState;
import dev.landfall.internal.metrics.MetricsSnapshot;
import dev.landfall.internal.plan.Component;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.TreeReach;
import dev.landfall.internal.runtime.HostedRun;
import dev.landfall.internal.runtime.TopologyRuntime;
import dev.landfall.internal.worker.WorkerAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * The executors of a worker process, and what its supervisor's directives mean for them. Thread
 * safe.
 */
final class WorkerExecutors {
  private final Plan plan;
  private final int index;
  private final HostedRun run;
  private final WorkerServices services;
  private final ServerSocketChannel links;
  private final TopologyRuntime runtime;
  private final List<Executor> executors = new CopyOnWriteArrayList<>();
  private final List<ActivityMeter> meters = new CopyOnWriteArrayList<>();
  private volatile boolean hasAllExecutors;
  private ControlMessage.@Nullable Directive last;

  WorkerExecutors(
      Plan plan, int index, HostedRun run, WorkerServices services, ServerSocketChannel links) {
    this.plan = plan;
    this.index = index;
    this.run = run;
    this.services = services;
    this.links = links;
    runtime = run.runtimeOf(0, () -> plan);
  }

  /** The first directive starts the worker. Call it before the directive lifts a suspension. */
  synchronized void follow(ControlMessage.Directive directive) {
    List<WorkerAddress> addresses = directive.workers().stream().map(WorkerState::address).toList();
    if (last == null) {
      run.setActive(directive.isActive());
      run.state().stats().locate(addresses.get(index));
      services.setAddresses(addresses);
      // Hooks may block, and the threads that they start belong to no task.
      Daemons.start("worker-links", this::startAndServe);
    } else if (!last.workers().equals(directive.workers())
        || !last.generation().equals(directive.generation())) {
      services.setAddresses(addresses);
      failLostTrees(last, directive);
    }
    if (directive.isLinked()
        && last != null
        && (!last.isLinked() || !last.generation().equals(directive.generation()))) {
      run.state().stateClient().resend();
    }
    last = directive;
    run.setActive(directive.isActive());
  }

  void follow(ControlMessage.Settings settings) {
    services.setBlobVersions(settings.blobVersions());
    run.addCredentials(settings.ofTopology().credentials());
  }

  void follow(ControlMessage.Loads loads) {
    runtime.inboxes().loads().update(loads.byTask());
  }

  ControlMessage.Heartbeat heartbeat(long lapses) {
    List<Integer> tasks = runtime.tasks();
    return new ControlMessage.Heartbeat(
        lapses,
        run.state().stats().snapshot(tasks),
        runtime.inboxes().loads().survey(tasks),
        hasAllExecutors && executors.stream().allMatch(Executor::isReady),
        hasAllExecutors
            && !run.state().isActive()
            && executors.stream().allMatch(each -> each.isDrained() && !each.hasPendingTrees()),
        meters.stream().flatMap(meter -> meter.measure().stream()).toList());
  }

  /** A gauge may give a number of the user's own class, which the TaskManager does not have. */
  ControlMessage.Metrics metrics() {
    Map<MetricsSnapshot.Key, Number> values = runtime.metrics();
    values.replaceAll(
        (key, value) ->
            value.getClass().getClassLoader() == null
                ? value
                : Double.valueOf(value.doubleValue()));
    return new ControlMessage.Metrics(values);
  }

  private void startAndServe() {
    try {
      WorkerLog.requireSettingsIn(plan.submission().conf());
      runtime.worker(index).start(run.state()::credentials);
    } catch (Throwable e) {
      run.state()
          .fail(
              "The conf, or a hook, metrics reporter or credentials plugin, has kept it from starting",
              e);
      return;
    }
    LinkServer server = new LinkServer(runtime.inboxes(), executors, run.state().stateClient());
    for (Component component : plan.components()) {
      component.executors().stream()
          .filter(spec -> spec.worker() == index)
          .forEach(
              spec -> {
                Executor executor = runtime.executor(spec, server.feedbackChannel(), Map.of());
                executors.add(executor);
                meters.add(new ActivityMeter(executor, run.state().stats(), component.isSpout()));
              });
    }
    hasAllExecutors = true;
    server.serve(links);
  }

  /**
   * No ledger shows where a tree's tuples are. So a spout's trees all fail if any can have passed
   * through a worker that has died, or between workers while a subtask restarted.
   */
  private void failLostTrees(ControlMessage.Directive before, ControlMessage.Directive now) {
    boolean hasRestarted = !before.generation().equals(now.generation());
    for (Executor executor : executors) {
      if (plan.component(executor.spec().component()).isSpout()
          && TreeReach.workersOf(plan, executor.spec()).stream()
              .filter(other -> other != index)
              .anyMatch(
                  other ->
                      hasRestarted
                          || !before.workers().get(other).equals(now.workers().get(other)))) {
        executor.failPendingTrees();
      }
    }
  }
}
