package dev.landfall.cluster.internal.job;

import dev.landfall.cluster.internal.control.ControlAgent;
import dev.landfall.internal.health.TaskActivity;
import dev.landfall.internal.health.WorkerHealth;
import dev.landfall.internal.metrics.Incidents;
import dev.landfall.internal.plan.Component;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.supervisor.Supervisor;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.runtime.metrics.groups.TaskMetricGroup;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Shows the metrics of this TaskManager's workers as Flink's gauges. Each worker sends its counts
 * every five seconds.
 */
final class Gauges implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Gauges.class);
  private static final long PERIOD_MILLIS = 1000;

  /** {@code scope} has the key and then the value of each group. */
  private record Name(List<String> scope, String name) {}

  private final Supervisor supervisor;
  private final ControlAgent agent;
  private final MetricGroup group;
  private final SubtaskMetrics subtasks;
  private final Set<Name> registered = new HashSet<>();
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(new ExecutorThreadFactory("landfall-metrics"));
  private volatile Map<Name, Number> latest = Map.of();

  Gauges(Supervisor supervisor, MetricGroup group, TaskMetricGroup ownSubtask) {
    this.supervisor = supervisor;
    this.group = group;
    agent = ControlAgent.of(supervisor);
    subtasks = new SubtaskMetrics(supervisor, ownSubtask.parent());
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The timers end with the thread.
  void start() {
    // Out of step with the other TaskManagers and with each other, so that few cores are taken at
    // once.
    for (Runnable work : List.<Runnable>of(this::refresh, this::refreshSubtasks)) {
      long delay = ThreadLocalRandom.current().nextLong(PERIOD_MILLIS);
      thread.scheduleWithFixedDelay(work, delay, PERIOD_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  @Override
  public void close() {
    thread.shutdownNow();
    agent.stopReading(this);
  }

  /** Flink cannot remove a gauge, so one whose task has moved shows 0. */
  private void refresh() {
    latest = agent.mayReadMetrics(this) ? read() : Map.of();
    for (Name name : latest.keySet()) {
      if (registered.add(name)) {
        MetricGroup inner = group;
        for (int i = 0; i < name.scope().size(); i += 2) {
          inner = inner.addGroup(name.scope().get(i), name.scope().get(i + 1));
        }
        inner.gauge(name.name(), () -> latest.getOrDefault(name, 0));
      }
    }
  }

  /** What it throws ends its timer, and leaves Flink's own figures in place. */
  private void refreshSubtasks() {
    try {
      if (agent.mayReadMetrics(this)) {
        subtasks.refresh();
      }
    } catch (RuntimeException | LinkageError e) {
      LOG.warn("This Flink's job page cannot show a topology's real counts. Use 'landfall ui'.", e);
      throw e;
    }
  }

  private Map<Name, Number> read() {
    Map<Name, Number> values = new HashMap<>();
    Plan plan = supervisor.plan();
    values.put(new Name(List.of(), "workers"), plan.workerCount());
    values.put(
        new Name(List.of(), "status"),
        switch (agent.state()) {
          case ACTIVE -> 1;
          case INACTIVE -> 0;
          case KILLED, ENDED -> -1;
        });
    Incidents incidents = supervisor.incidents();
    for (Component component : plan.components()) {
      List<String> scope = List.of("component", component.id());
      values.put(new Name(scope, "errors"), incidents.errors().getOrDefault(component.id(), 0L));
      values.put(
          new Name(scope, "recreations"), incidents.recreations().getOrDefault(component.id(), 0L));
    }
    supervisor.metrics().forEach((key, value) -> values.put(ofTask(key.task(), key.name()), value));
    for (WorkerHealth worker : supervisor.health()) {
      List<String> scope = List.of("worker", Integer.toString(worker.index()));
      values.put(new Name(scope, "restarts"), worker.restarts());
      values.put(new Name(scope, "ready"), worker.isReady() ? 1 : 0);
      for (TaskActivity task : worker.tasks()) {
        values.put(ofTask(task.task(), "busy"), task.busy());
        values.put(ofTask(task.task(), "backPressured"), task.backPressured());
      }
    }
    return values;
  }

  private Name ofTask(int task, String name) {
    return new Name(
        List.of(
            "component",
            supervisor.plan().executorOf(task).component(),
            "task",
            Integer.toString(task)),
        name);
  }
}
