package dev.landfall.internal.executor;

import dev.landfall.internal.workarounds.Causes;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Puts a fresh copy in the place of a task that has thrown, where Storm would restart its worker.
 * For the executor's thread.
 */
final class TaskRestarter<T> {
  private static final Logger LOG = LoggerFactory.getLogger(TaskRestarter.class);
  private static final Duration FIRST_WAIT = Duration.ofMillis(100);

  /** It is also how long an executor must go without a failure to start from the first again. */
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);

  private final ExecutorLoop<T> loop;
  private long waitNanos;
  private long recoveredAtNanos;

  TaskRestarter(ExecutorLoop<T> loop) {
    this.loop = loop;
  }

  /** Returns when a new copy is open, or throws what is not to be mended here. */
  void from(Throwable thrown) throws Throwable {
    Task<T> task =
        loop.tasks.stream()
            .filter(Task::isDiscarded)
            .findFirst()
            .orElseGet(() -> loop.task(loop.currentTask));
    for (Throwable latest = thrown; ; ) {
      if (!isRecoverable(latest)) {
        throw latest;
      }
      discard(task, latest);
      if (loop.executor.isStopping()) {
        return;
      }
      task = loop.replace(task);
      try {
        loop.start(task);
        recoveredAtNanos = System.nanoTime();
        return;
      } catch (Throwable again) {
        recoveredAtNanos = System.nanoTime();
        latest = again;
      }
    }
  }

  private boolean isRecoverable(Throwable thrown) {
    return loop.runtime.state().recreatesTasks()
        && !loop.executor.isStopping()
        && !(thrown instanceof OutOfMemoryError)
        && (!Causes.isInterruption(thrown) || loop.tasks.stream().anyMatch(Task::isDiscarded));
  }

  private void discard(Task<T> task, Throwable thrown) {
    Throwable cause = Causes.explained(task.markDiscarded(thrown, () -> {}));
    boolean isRepeat =
        waitNanos > 0 && System.nanoTime() - recoveredAtNanos < LONGEST_WAIT.toNanos();
    waitNanos = isRepeat ? Math.min(2 * waitNanos, LONGEST_WAIT.toNanos()) : FIRST_WAIT.toNanos();
    LOG.error(
        "{}, failed. It is re-created in {} ms",
        loop.executor.describe(task.id),
        TimeUnit.NANOSECONDS.toMillis(waitNanos),
        cause);
    loop.runtime.state().stats().report(loop.executor.spec().component(), cause);
    // The news of a subprocess's death may have come with an interrupt.
    var unused = Thread.interrupted();
    loop.abandon(task);
    loop.closeDiscarded(task);
    long deadline = System.nanoTime() + waitNanos;
    while (!loop.executor.isStopping() && deadline - System.nanoTime() > 0) {
      loop.outbox.flush();
      loop.inbox.await(deadline - System.nanoTime());
      unused = Thread.interrupted();
    }
  }
}
