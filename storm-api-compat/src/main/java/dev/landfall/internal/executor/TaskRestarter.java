package dev.landfall.internal.executor;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.transport.Message;
import dev.landfall.internal.workarounds.Causes;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.apache.storm.hooks.ITaskHook;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Replaces a task that has thrown with a fresh copy, after a back-off, where Storm would restart
 * its worker. Only a run on a cluster does so. Meanwhile the executor's other tasks wait.
 *
 * @param <T> the spout or bolt
 */
final class TaskRestarter<T> {
  private static final Logger LOG = LoggerFactory.getLogger(TaskRestarter.class);
  private static final Duration FIRST_BACKOFF = Duration.ofMillis(100);

  /** It is also how long an executor must go without a failure to get the first back-off again. */
  private static final Duration LONGEST_BACKOFF = Duration.ofSeconds(10);

  private final Executor executor;
  private final ExecutorLoop<T> loop;
  private final RunState state;
  private final RuntimeServices services;

  /** The task whose place is empty during the back-off. */
  private @Nullable Task<T> discarded;

  private long backoffNanos;
  private long dueNanos;
  private long restartedAtNanos;

  TaskRestarter(Executor executor, ExecutorLoop<T> loop) {
    this.executor = executor;
    this.loop = loop;
    state = executor.context().state();
    services = executor.context().services();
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
    Task<T> fresh = loop.replace(requireNonNull(discarded));
    discarded = null;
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
    boolean isRepeat =
        backoffNanos > 0 && services.nanoTime() - restartedAtNanos < LONGEST_BACKOFF.toNanos();
    backoffNanos =
        isRepeat ? Math.min(2 * backoffNanos, LONGEST_BACKOFF.toNanos()) : FIRST_BACKOFF.toNanos();
    LOG.error(
        "{}, failed. It is re-created in {} ms",
        executor.describe(task.id),
        TimeUnit.NANOSECONDS.toMillis(backoffNanos),
        cause);
    state.stats().report(executor.spec().component(), cause);
    var unused = Thread.interrupted(); // As in step, so that the task can be closed.
    loop.abandon(task);
    close(task);
    discarded = task;
    dueNanos = services.nanoTime() + backoffNanos;
    return ExecutorLoop.NO_WAIT;
  }

  private boolean isRecoverable(Throwable thrown) {
    return state.mode().isOnCluster()
        && !executor.isStopping()
        && !(thrown instanceof OutOfMemoryError)
        && (!Causes.isInterruption(thrown) || loop.tasks().stream().anyMatch(Task::isDiscarded));
  }

  /** Storm would end the process, but this JVM lives on and must not leak. */
  private void close(Task<T> task) {
    if (task.claimClose()) {
      try {
        task.context.getHooks().forEach(ITaskHook::cleanup);
        loop.close(task.component);
      } catch (Throwable e) {
        LOG.debug("{}, threw again while it was closed", executor.describe(task.id), e);
      }
    }
  }
}
