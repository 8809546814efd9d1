package dev.landfall.internal.transport;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A reentrant lock that one thread takes for each tuple, and others seldom do. It keeps no queue,
 * so that leaving it is a plain store and needs no fence. A thread that finds it taken polls
 * instead.
 */
final class OutboxLock {
  private static final int FREE = 0;
  private static final int BEING_TAKEN = 1;
  private static final int HELD_ONCE = 2;
  private static final int SPINS = 64;
  private static final long FIRST_WAIT_NANOS = 10_000;
  private static final long LONGEST_WAIT_NANOS = 1_000_000;

  /** Each reentry adds one. */
  private final AtomicInteger state = new AtomicInteger(FREE);

  /**
   * The latest thread to hold it. It is not cleared, since each store would cost a write barrier.
   */
  private @Nullable Thread owner;

  void lock() {
    if (!tryLock()) {
      await();
    }
  }

  boolean tryLock() {
    Thread me = Thread.currentThread();
    if (state.compareAndSet(FREE, BEING_TAKEN)) {
      if (!isOwner(me)) {
        owner = me;
      }
      state.setRelease(HELD_ONCE);
      return true;
    }
    int holds = state.get();
    if (holds < HELD_ONCE || !isOwner(me)) {
      return false;
    }
    state.setRelease(holds + 1);
    return true;
  }

  void unlock() {
    int holds = state.getPlain();
    state.setRelease(holds == HELD_ONCE ? FREE : holds - 1);
  }

  @SuppressWarnings("ReferenceEquality") // The user's subclass of Thread may have its own equals.
  private boolean isOwner(Thread thread) {
    return owner == thread;
  }

  /** An interrupt does not end the wait, and is kept for the user's code. */
  private void await() {
    boolean isInterrupted = false;
    for (long nanos = FIRST_WAIT_NANOS; !spin(); nanos = Math.min(2 * nanos, LONGEST_WAIT_NANOS)) {
      isInterrupted |= Thread.interrupted();
      LockSupport.parkNanos(this, nanos);
    }
    if (isInterrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean spin() {
    for (int i = 0; i < SPINS; i++) {
      if (state.get() == FREE && tryLock()) {
        return true;
      }
      Thread.onSpinWait();
    }
    return false;
  }
}
