package dev.landfall.internal.runtime;

import static java.util.stream.Collectors.toSet;

import dev.landfall.internal.executor.Executor;
import dev.landfall.internal.executor.ExecutorThread;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.apache.storm.shade.com.google.common.util.concurrent.Uninterruptibles;
import org.apache.storm.utils.Time;
import org.jspecify.annotations.Nullable;

/** An executor's own thread. All of an executor's waiting is done here, between its steps. */
public final class JvmExecutorThread implements ExecutorThread {
  private final Thread thread;
  private final AtomicBoolean isWoken = new AtomicBoolean();

  private final @Nullable ThreadGroup group;

  /** With a {@code group} of its own it can tell its {@link #startedThreads}. */
  public JvmExecutorThread(String name, LongSupplier step, @Nullable ThreadGroup group) {
    this.group = group;
    thread = JvmServices.newDaemon(group, () -> run(step), name);
  }

  @Override
  public void start() {
    thread.start();
  }

  @Override
  public void wake() {
    if (!isWoken.getAndSet(true)) {
      LockSupport.unpark(thread);
    }
  }

  @Override
  public boolean isCurrentThread() {
    return thread.equals(Thread.currentThread());
  }

  @Override
  public void interrupt() {
    thread.interrupt();
  }

  @Override
  public boolean cannotGoOn() {
    return !thread.isAlive() || (Time.isSimulating() && Time.isThreadWaiting(thread));
  }

  @Override
  public void join(long nanos) {
    // A thread that has called System.exit never ends.
    if (stack().stream().noneMatch(frame -> frame.getClassName().equals("java.lang.Shutdown"))) {
      Uninterruptibles.joinUninterruptibly(thread, nanos, TimeUnit.NANOSECONDS);
    }
  }

  @Override
  public List<StackTraceElement> stack() {
    return List.of(thread.getStackTrace());
  }

  @Override
  public Set<Thread> startedThreads() {
    if (group == null) {
      return Set.of();
    }
    Thread[] found = new Thread[2 * group.activeCount() + 1];
    return Arrays.stream(found, 0, group.enumerate(found))
        .filter(each -> !each.equals(thread) && !isSharedByTheJdk(each))
        .collect(toSet());
  }

  /** These join the group of whichever thread happens to need them first. */
  private static boolean isSharedByTheJdk(Thread thread) {
    return (thread instanceof ForkJoinWorkerThread pooled
            && pooled.getPool().equals(ForkJoinPool.commonPool()))
        || thread.getName().equals("CompletableFutureDelayScheduler");
  }

  private void run(LongSupplier step) {
    for (long wait = step.getAsLong(); wait != Executor.STOPPED; wait = step.getAsLong()) {
      if (wait > 0 && !isWoken.getAndSet(false)) {
        LockSupport.parkNanos(this, wait);
        isWoken.set(false);
      }
    }
  }
}
