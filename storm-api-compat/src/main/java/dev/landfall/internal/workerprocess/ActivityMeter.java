package dev.landfall.internal.workerprocess;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.landfall.internal.executor.Executor;
import dev.landfall.internal.executor.ExecutorTimes;
import dev.landfall.internal.health.TaskActivity;
import dev.landfall.internal.metrics.Counts;
import dev.landfall.internal.metrics.RunStats;
import dev.landfall.internal.metrics.Window;
import dev.landfall.internal.plan.StreamSpec;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.generated.GlobalStreamId;

/** Turns one executor's counts and times into rates over the last seconds. For one thread. */
final class ActivityMeter {
  private static final Duration SPAN = Duration.ofSeconds(5);

  private record Mark(
      long nanos,
      long busy,
      long backPressured,
      Map<Integer, Map<GlobalStreamId, Counts>> counts) {}

  private final Executor executor;
  private final RunStats stats;
  private final boolean isSpout;
  private final Deque<Mark> marks = new ArrayDeque<>();

  ActivityMeter(Executor executor, RunStats stats, boolean isSpout) {
    this.executor = executor;
    this.stats = stats;
    this.isSpout = isSpout;
    marks.add(mark());
  }

  List<TaskActivity> measure() {
    Mark now = mark();
    Mark before = marks.getFirst();
    marks.addLast(now);
    if (now.nanos() - before.nanos() >= SPAN.toNanos()) {
      marks.removeFirst();
    }
    return executor.spec().tasks().stream().map(task -> between(before, now, task)).toList();
  }

  private Mark mark() {
    return new Mark(
        System.nanoTime(),
        executor.times().nanosIn(ExecutorTimes.Phase.BUSY),
        executor.times().nanosIn(ExecutorTimes.Phase.BACK_PRESSURED),
        executor.spec().tasks().stream()
            .collect(toMap(task -> task, task -> stats.byStream(List.of(task), Window.ALL_TIME))));
  }

  private TaskActivity between(Mark before, Mark now, int task) {
    double nanos = (double) Math.max(1, now.nanos() - before.nanos());
    double seconds = nanos / 1e9;
    Counts all = new Counts();
    Map<String, Double> executed = new HashMap<>();
    requireNonNull(now.counts().get(task))
        .forEach(
            (stream, counts) -> {
              // Trident's batches succeed and fail on the control streams of its master spout.
              if (isSpout || !StreamSpec.isControl(stream.get_streamId())) {
                Counts added =
                    counts.since(
                        requireNonNull(before.counts().get(task))
                            .getOrDefault(stream, new Counts()));
                all.add(added);
                if (added.received > 0) {
                  executed.merge(
                      stream.get_componentId(), (double) added.received / seconds, Double::sum);
                }
              }
            });
    Counts.Mean latency =
        latencyIn(all).isEmpty()
            ? latencyIn(stats.total(List.of(task), Window.TEN_MINUTES, any -> true))
            : latencyIn(all);
    return new TaskActivity(
        task,
        executed,
        (double) all.emitted / seconds,
        (double) all.acked / seconds,
        (double) all.failed / seconds,
        latency.millis(),
        Math.min(1, (double) (now.busy() - before.busy()) / nanos),
        Math.min(1, (double) (now.backPressured() - before.backPressured()) / nanos));
  }

  private Counts.Mean latencyIn(Counts counts) {
    return isSpout ? counts.ackLatency() : counts.executeLatency();
  }
}
