package dev.landfall.internal.runtime;

import dev.landfall.internal.executor.Executor;
import dev.landfall.internal.executor.ExecutorThread;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.apache.storm.shade.com.google.common.util.concurrent.Uninterruptibles;
import org.apache.storm.utils.Time;

/** An executor's own thread. All of an executor's waiting is done here, between its steps. */
final class JvmExecutorThread implements ExecutorThread {
  private final Thread thread;
  private final AtomicBoolean isWoken = new AtomicBoolean();

  JvmExecutorThread(String name, LongSupplier step) {
    thread = JvmServices.newDaemon(() -> run(step), name);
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
    Uninterruptibles.joinUninterruptibly(thread, nanos, TimeUnit.NANOSECONDS);
  }

  @Override
  public List<StackTraceElement> stack() {
    return List.of(thread.getStackTrace());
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
