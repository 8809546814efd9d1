package dev.landfall.internal.executor;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.transport.Message;
import dev.landfall.internal.workarounds.Causes;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.storm.hooks.ITaskHook;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Replaces a task that has thrown with a fresh copy, after a back-off, where Storm would restart
 * its worker. That keeps what the worker's other tasks hold in memory. Only a run on a cluster does
 * so, and only while it is clean: otherwise this fails the run in this JVM, which replaces the
 * worker. Meanwhile the executor's other tasks wait.
 *
 * @param <T> the spout or bolt
 */
final class TaskRestarter<T> {
  private static final Logger LOG = LoggerFactory.getLogger(TaskRestarter.class);
  private static final Duration FIRST_BACKOFF = Duration.ofMillis(100);

  /** How long an executor must go without a failure to get the first back-off again. */
  private static final Duration QUIET = Duration.ofSeconds(10);

  /** A static field may have been spoilt in a way that only some inputs show. */
  private static final int MAX_FAILURES_IN_A_ROW = 8;

  /** How long the threads of a closed copy get to end. */
  private static final Duration THREAD_GRACE = Duration.ofSeconds(2);

  private static final Duration THREAD_POLL = Duration.ofMillis(20);

  private final Executor executor;
  private final ExecutorLoop<T> loop;
  private final RunState state;
  private final RuntimeServices services;
  private final RestartWatchdog watchdog;

  /** The task whose place is empty during the back-off. */
  private @Nullable Task<T> discarded;

  private long backoffNanos;
  private long dueNanos;
  private long closedAtNanos;
  private long restartedAtNanos;
  private int failuresInARow;

  TaskRestarter(Executor executor, ExecutorLoop<T> loop) {
    this.executor = executor;
    this.loop = loop;
    state = executor.context().state();
    services = executor.context().services();
    watchdog = new RestartWatchdog(executor);
  }

  boolean isBackingOff() {
    return discarded != null;
  }

  /** Discards the task that is to blame and starts the back-off, or throws if that is no remedy. */
  long discard(Throwable thrown) throws Throwable {
    return discard(
        loop.tasks().stream()
            .filter(Task::isDiscarded)
            .findFirst()
            .orElseGet(() -> loop.enter(loop.currentTask())),
        thrown);
  }

  /** Returns what is left of the back-off, or opens the fresh copy if that is over. */
  long step() throws Throwable {
    // The death of a subprocess comes with an interrupt, which is not meant for the fresh copy.
    var unused = Thread.interrupted();
    long left = dueNanos - services.nanoTime();
    if (left > 0) {
      loop.outbox().flush();
      return left;
    }
    Task<T> old = requireNonNull(discarded);
    List<String> leftOver = threadsLeftBy(old);
    if (!leftOver.isEmpty()) {
      if (services.nanoTime() - closedAtNanos < THREAD_GRACE.toNanos()) {
        return THREAD_POLL.toNanos();
      }
      return replaceWorker(old, "The old copy has left the threads " + leftOver);
    }
    state.stats().countRecreation(executor.spec().component());
    Task<T> fresh = loop.replace(old);
    discarded = null;
    watchdog.watchNewCopy(fresh);
    try {
      loop.start(fresh);
      restartedAtNanos = services.nanoTime();
      return ExecutorLoop.NO_WAIT;
    } catch (Throwable again) {
      restartedAtNanos = services.nanoTime();
      return discard(fresh, again);
    }
  }

  /** Is called on a shell component's own thread, while the executor may be blocked in the task. */
  void onSubprocessDeath(Task<T> task, RuntimeException cause) {
    if (executor.isStopping()) {
      return;
    }
    if (!state.mode().isOnCluster()) {
      executor.fail(task.id, cause);
      return;
    }
    Runnable throwUnlessReplaced =
        () -> {
          if (loop.tasks().contains(task)) {
            throw cause;
          }
        };
    var unused =
        task.markDiscarded(
            cause,
            () -> {
              executor.inbox().add(new Message.Action(throwUnlessReplaced));
              // The executor may be waiting for the subprocess: a bolt on a queue, a spout on a
              // pipe.
              executor.interrupt();
              close(task);
            });
  }

  private long discard(Task<T> task, Throwable thrown) throws Throwable {
    if (!isRecoverable(thrown)) {
      throw thrown;
    }
    Throwable cause = Causes.explained(task.markDiscarded(thrown, () -> {}));
    long quietNanos = services.nanoTime() - restartedAtNanos;
    // A failed tuple may come again only after two message timeouts.
    failuresInARow = quietNanos < 2 * watchdog.messageTimeout().toNanos() ? failuresInARow + 1 : 1;
    backoffNanos =
        backoffNanos > 0 && quietNanos < QUIET.toNanos()
            ? Math.min(2 * backoffNanos, QUIET.toNanos())
            : FIRST_BACKOFF.toNanos();
    LOG.error("{}, failed", executor.describe(task.id), cause);
    state.stats().report(executor.spec().component(), cause);
    var unused = Thread.interrupted(); // As in step, so that the task can be closed.
    loop.abandon(task);
    loop.outbox().flush();
    if (task.isRecreated && !task.hasWorked) {
      return replaceWorker(task, "The new copy has failed before it did any work");
    }
    if (failuresInARow >= MAX_FAILURES_IN_A_ROW) {
      return replaceWorker(task, "Its executor has failed " + failuresInARow + " times in a row");
    }
    close(task);
    if (state.failure().isDone()) {
      return Executor.STOPPED;
    }
    LOG.info(
        "{}, is re-created in {} ms",
        executor.describe(task.id),
        TimeUnit.NANOSECONDS.toMillis(backoffNanos));
    discarded = task;
    closedAtNanos = services.nanoTime();
    dueNanos = closedAtNanos + backoffNanos;
    return ExecutorLoop.NO_WAIT;
  }

  private long replaceWorker(Task<T> task, String reason) {
    watchdog.giveUp(task, new IllegalStateException(reason));
    return Executor.STOPPED;
  }

  /**
   * A thread counts as the old copy's unless another task has started it while it opened. Nothing
   * shows whose work a shared pool does, so all of that counts.
   */
  private List<String> threadsLeftBy(Task<T> old) {
    Set<Thread> threads = new HashSet<>(executor.startedThreads());
    loop.tasks().stream()
        .filter(task -> task.id != old.id)
        .forEach(task -> threads.removeAll(task.ownThreads));
    return Stream.concat(
            threads.stream().map(Thread::getName).sorted(), services.busyPools().stream())
        .toList();
  }

  private boolean isRecoverable(Throwable thrown) {
    return state.mode().isOnCluster() && !executor.isStopping() && !Causes.isOutOfMemory(thrown);
  }

  private void close(Task<T> task) {
    if (task.claimClose()) {
      watchdog.watchClose(task);
      try {
        task.context.getHooks().forEach(ITaskHook::cleanup);
        loop.close(task.component);
      } catch (Throwable e) {
        watchdog.giveUp(
            task, new IllegalStateException("The old copy threw " + e + " while it was closed", e));
      } finally {
        watchdog.release(task);
      }
    }
  }
}
