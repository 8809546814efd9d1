package dev.landfall.internal.executor;

import dev.landfall.internal.transport.Inbox;
import java.util.List;
import java.util.Set;

/**
 * Calls {@link Executor#step} until that returns {@link Executor#STOPPED}. Between two steps it
 * waits as long as the first has asked, unless it has been woken since its last wait.
 */
public interface ExecutorThread extends Inbox.Reader {
  void start();

  void interrupt();

  /** Whether the thread has ended, or sleeps until a test advances Storm's simulated time. */
  boolean cannotGoOn();

  /** Waits for the thread to end, but no longer than {@code nanos}. */
  void join(long nanos);

  /** Returns the thread's stack, which is empty once the thread has ended. */
  List<StackTraceElement> stack();

  /**
   * Returns the live threads that this one has started, directly or through others. Only a worker
   * process keeps track of them.
   */
  default Set<Thread> startedThreads() {
    return Set.of();
  }
}
