package dev.landfall.cluster.internal.job;

import dev.landfall.internal.health.WorkerHealth;
import dev.landfall.internal.metrics.Counts;
import dev.landfall.internal.supervisor.Supervisor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MeterView;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.SimpleCounter;
import org.apache.flink.runtime.metrics.MetricNames;
import org.apache.flink.runtime.metrics.MetricRegistry;
import org.apache.flink.runtime.metrics.groups.AbstractMetricGroup;
import org.apache.flink.runtime.metrics.groups.TaskManagerJobMetricGroup;
import org.apache.flink.runtime.metrics.groups.TaskMetricGroup;

/**
 * Has Flink's job page show what the components do. Its own figures are of operators that only pass
 * batches on, and it has no call to supply others. So this takes the place of those metrics,
 * through three private fields. For one thread.
 */
final class SubtaskMetrics {
  /**
   * What the tasks behind one subtask do. The times are those of the busiest executor, in ms for
   * each second.
   */
  private record Figures(
      long in, long out, double inRate, double outRate, double busy, double backPressured) {
    static final Figures NONE = new Figures(0, 0, 0, 0, 0, 0);

    Figures plus(Figures other) {
      Figures busier =
          busy > other.busy || (busy == other.busy && backPressured >= other.backPressured)
              ? this
              : other;
      return new Figures(
          in + other.in,
          out + other.out,
          inRate + other.inRate,
          outRate + other.outRate,
          busier.busy,
          busier.backPressured);
    }

    double idle() {
      return Math.max(0, 1000 - busy - backPressured);
    }
  }

  private final Supervisor supervisor;
  private final TaskManagerJobMetricGroup job;
  private final Map<Thread, Replacement> replacements = new HashMap<>();

  SubtaskMetrics(Supervisor supervisor, TaskManagerJobMetricGroup job) {
    this.supervisor = supervisor;
    this.job = job;
  }

  void refresh() {
    List<WorkerHealth> workers = supervisor.health();
    Map<Thread, Map<String, Figures>> byThread = new HashMap<>();
    supervisor
        .subtaskThreads()
        .byLink()
        .forEach(
            (link, subtasks) -> {
              for (int i = 0; i < Math.min(subtasks.size(), workers.size()); i++) {
                byThread
                    .computeIfAbsent(subtasks.get(i).thread(), unused -> new HashMap<>())
                    .put(link.component(), figuresOf(link.component(), workers.get(i)));
              }
            });
    replacements.keySet().removeIf(thread -> !thread.isAlive());
    byThread.forEach(
        (thread, components) -> {
          if (!replacements.containsKey(thread)) {
            groupOf(thread).ifPresent(group -> replacements.put(thread, new Replacement(group)));
          }
          Optional.ofNullable(replacements.get(thread))
              .ifPresent(
                  metrics ->
                      metrics.show(
                          components.values().stream().reduce(Figures.NONE, Figures::plus)));
        });
  }

  private Figures figuresOf(String component, WorkerHealth worker) {
    List<Integer> tasks =
        supervisor.plan().component(component).executors().stream()
            .filter(executor -> executor.worker() == worker.index())
            .flatMap(executor -> executor.tasks().stream())
            .toList();
    Counts counts = supervisor.countsOf(tasks);
    return worker.tasks().stream()
        .filter(task -> tasks.contains(task.task()))
        .map(
            task ->
                new Figures(
                    0,
                    0,
                    task.executed(),
                    task.emitted(),
                    1000 * task.busy(),
                    1000 * task.backPressured()))
        .reduce(new Figures(counts.received, counts.emitted, 0, 0, 0, 0), Figures::plus);
  }

  /** Flink names a subtask's thread "NAME (2/4)#ATTEMPT". */
  private Optional<TaskMetricGroup> groupOf(Thread thread) {
    String name = thread.getName();
    synchronized (job) {
      return ((Map<?, ?>) read(TaskManagerJobMetricGroup.class, "tasks", job))
          .values().stream()
              .map(TaskMetricGroup.class::cast)
              .filter(
                  group ->
                      name.startsWith(group.taskName() + " (" + (group.subtaskIndex() + 1) + "/")
                          && name.endsWith("#" + group.attemptNumber()))
              .findFirst();
    }
  }

  private static Object read(Class<?> type, String name, Object owner) {
    return FlinkFields.find(type, name, owner, Object.class)
        .orElseThrow(() -> new LinkageError(type.getName() + " has no field " + name));
  }

  /** The metrics of one subtask. Flink's REST API parses each as the type that Flink's own has. */
  private static final class Replacement {
    private final TaskMetricGroup group;
    private volatile Figures latest = Figures.NONE;
    private final DoubleAdder busyMillis = new DoubleAdder();
    private final DoubleAdder backPressuredMillis = new DoubleAdder();
    private final DoubleAdder idleMillis = new DoubleAdder();
    private long shownAtNanos = System.nanoTime();

    Replacement(TaskMetricGroup group) {
      this.group = group;
      records(MetricNames.IO_NUM_RECORDS_IN, () -> latest.in(), () -> latest.inRate());
      records(MetricNames.IO_NUM_RECORDS_OUT, () -> latest.out(), () -> latest.outRate());
      group.gauge(freed(MetricNames.TASK_BUSY_TIME), () -> latest.busy());
      group.gauge(
          freed(MetricNames.TASK_BACK_PRESSURED_TIME), () -> Math.round(latest.backPressured()));
      group.gauge(freed(MetricNames.TASK_IDLE_TIME), () -> Math.round(latest.idle()));
      group.gauge(freed(MetricNames.ACC_TASK_BUSY_TIME), busyMillis::doubleValue);
      group.gauge(freed(MetricNames.ACC_TASK_BACK_PRESSURED_TIME), backPressuredMillis::longValue);
      group.gauge(freed(MetricNames.ACC_TASK_IDLE_TIME), idleMillis::longValue);
    }

    void show(Figures figures) {
      long now = System.nanoTime();
      double seconds = (double) (now - shownAtNanos) / 1e9;
      shownAtNanos = now;
      latest = figures;
      busyMillis.add(seconds * figures.busy());
      backPressuredMillis.add(seconds * figures.backPressured());
      idleMillis.add(seconds * figures.idle());
    }

    private void records(String name, LongSupplier count, DoubleSupplier rate) {
      Counter counter =
          new SimpleCounter() {
            @Override
            public long getCount() {
              return count.getAsLong();
            }
          };
      group.counter(freed(name), counter);
      group.meter(
          freed(name + MetricNames.SUFFIX_RATE),
          new MeterView(counter) {
            @Override
            public double getRate() {
              return rate.getAsDouble();
            }
          });
    }

    private String freed(String name) {
      synchronized (group) {
        if (((Map<?, ?>) read(AbstractMetricGroup.class, "metrics", group)).remove(name)
            instanceof Metric flinks) {
          ((MetricRegistry) read(AbstractMetricGroup.class, "registry", group))
              .unregister(flinks, name, group);
        }
      }
      return name;
    }
  }
}
