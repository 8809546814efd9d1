package dev.landfall.internal.executor;

import dev.landfall.internal.metrics.Counts;
import dev.landfall.internal.plan.Confs;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/**
 * Watches the re-creation of an executor's tasks from the timer's thread, for the failures that
 * throw nothing: an old copy that does not close, and a new copy that gets nothing done. Either may
 * come from a static field, which only a new JVM resets. Thread safe.
 */
final class RestartWatchdog {
  private static final Duration PERIOD = Duration.ofMillis(500);

  /** What Storm gives a worker for its whole shutdown. */
  private static final Duration CLOSE_LIMIT = Duration.ofSeconds(3);

  private enum Progress {
    DONE,
    IDLE,
    STUCK
  }

  /** One copy of a task that may be stuck, though no longer than {@code limit} in a row. */
  private static final class Watch {
    final Task<?> task;
    final Duration limit;
    final String problem;
    final Supplier<Progress> progress;
    Duration stuck = Duration.ZERO;

    Watch(Task<?> task, Duration limit, String problem, Supplier<Progress> progress) {
      this.task = task;
      this.limit = limit;
      this.problem = problem;
      this.progress = progress;
    }
  }

  private final Executor executor;
  private final RunState state;
  private final Map<Integer, Watch> byTask = new ConcurrentHashMap<>();
  private final AtomicBoolean isStarted = new AtomicBoolean();

  RestartWatchdog(Executor executor) {
    this.executor = executor;
    state = executor.context().state();
  }

  Duration messageTimeout() {
    return Confs.messageTimeout(executor.context().plan().submission().conf());
  }

  /** Watches until {@link #release}. */
  void watchClose(Task<?> old) {
    add(new Watch(old, CLOSE_LIMIT, "The old copy has not closed", () -> Progress.STUCK));
  }

  void release(Task<?> old) {
    byTask.remove(old.id);
  }

  /** Watches until the copy, which is about to open, has shown that it works. */
  void watchNewCopy(Task<?> fresh) {
    add(
        new Watch(
            fresh,
            messageTimeout(),
            "The new copy has got nothing done",
            executor.isSpout() ? progressOfSpout(fresh) : progressOfBolt(fresh)));
  }

  /** Fails the run in this JVM, so that the worker is replaced. */
  void giveUp(Task<?> task, IllegalStateException reason) {
    state.fail(executor.describe(task.id) + ", cannot be re-created in place", reason);
  }

  /** A spout that is deactivated or held back pauses again and again. One that hangs does not. */
  private Supplier<Progress> progressOfSpout(Task<?> spout) {
    AtomicLong pauses = new AtomicLong(executor.pauses());
    return () -> {
      if (spout.hasWorked) {
        return Progress.DONE;
      }
      return pauses.getAndSet(executor.pauses()) == pauses.get() ? Progress.STUCK : Progress.IDLE;
    };
  }

  /** If the old copy acked its input, the new copy must do so too. */
  private Supplier<Progress> progressOfBolt(Task<?> bolt) {
    Counts before = state.stats().total(List.of(bolt.id));
    return () -> {
      Counts since = state.stats().total(List.of(bolt.id)).since(before);
      if (before.acked > 0 ? since.acked > 0 : bolt.hasWorked) {
        return Progress.DONE;
      }
      return bolt.isOpen && since.received == 0 ? Progress.IDLE : Progress.STUCK;
    };
  }

  private void add(Watch watch) {
    byTask.put(watch.task.id, watch);
    if (!isStarted.getAndSet(true)) {
      executor.context().timers().everyInRealTime(PERIOD, this::check);
    }
  }

  private void check() {
    if (state.isSuspended()) {
      return;
    }
    for (Watch watch : List.copyOf(byTask.values())) {
      Progress progress = watch.progress.get();
      watch.stuck = progress == Progress.STUCK ? watch.stuck.plus(PERIOD) : Duration.ZERO;
      if (progress == Progress.DONE) {
        byTask.remove(watch.task.id, watch);
      } else if (watch.stuck.compareTo(watch.limit) > 0) {
        giveUp(
            watch.task,
            new IllegalStateException(
                "%s in %d seconds".formatted(watch.problem, watch.limit.toSeconds())));
      }
    }
  }
}
