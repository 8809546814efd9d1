package dev.landfall.internal.runtime;

import dev.landfall.internal.executor.Executor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Tells whether a topology is idle in some runtimes: since this object was made each spout has had
 * nothing to emit, and no tuple, tick or ack is on its way. A task that sleeps in Storm's simulated
 * time counts as idle.
 */
public final class Quiescence {
  /** The first pause may end a step that had begun before the question was asked. */
  private static final int PAUSES = 2;

  private final List<TopologyRuntime> runtimes;
  private final Map<Executor, Long> pausesBefore = new HashMap<>();

  public Quiescence(List<TopologyRuntime> runtimes) {
    this.runtimes = runtimes;

    executors().forEach(executor -> pausesBefore.put(executor, executor.pauses()));
  }

  /** Each call wakes the executors, so that they look for work again. */
  public boolean isReached() {
    executors().forEach(Executor::wake);
    // Work that moves to an executor which has been looked at already changes this count.
    long flushes = flushes();
    return executors()
            .allMatch(
                executor -> executor.isIdleAfter(pausesBefore.getOrDefault(executor, 0L) + PAUSES))
        && flushes == flushes();
  }

  /** How often an executor has sent a batch of tuples or acks. */
  public long flushes() {
    return runtimes.stream().mapToLong(runtime -> runtime.inboxes().flushes()).sum();
  }

  /** Whether a spout still waits for a tree, which an idle bolt may be holding. */
  boolean hasPendingTrees() {
    return executors().anyMatch(Executor::hasPendingTrees);
  }

  /**
   * What a shutdown waits for: the spouts are deactivated, and no tuple is on its way. A task may
   * still be in {@code prepare} or in a tick. A tuple can pass between the looks at two executors,
   * so ask several times.
   */
  boolean isDrained() {
    return executors().allMatch(Executor::isDrained);
  }

  private Stream<Executor> executors() {
    return runtimes.stream().flatMap(runtime -> runtime.executors().stream());
  }
}
