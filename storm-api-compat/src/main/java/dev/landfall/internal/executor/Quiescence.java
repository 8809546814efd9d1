package dev.landfall.internal.executor;

import static java.util.stream.Collectors.toMap;

import java.time.Duration;
import java.util.Map;
import org.apache.storm.shade.com.google.common.util.concurrent.Uninterruptibles;

/** Tells when a run in this JVM has done all that its input and Storm's clock ask of it. */
public final class Quiescence {
  private static final Duration POLL = Duration.ofMillis(1);

  /** The first may end a step that had begun before the question was asked. */
  private static final int PAUSES = 2;

  private Quiescence() {}

  /**
   * Waits until each spout has had nothing to emit, and no tuple, tick or ack is on its way. A task
   * that sleeps in simulated time counts as resting. Returns false if that has not happened within
   * {@code limit}.
   */
  public static boolean await(TopologyRuntime runtime, Duration limit) {
    long deadline = System.nanoTime() + limit.toNanos();
    runtime.timers().runDue();
    Map<Executor, Long> before =
        runtime.executors().stream().collect(toMap(each -> each, Executor::pauses));
    do {
      runtime.wakeAll();
      // Work that moves to an executor which has been looked at changes this count.
      long flushes = runtime.inboxes().flushes();
      if (runtime.state().isEnded()
          || (before.entrySet().stream().allMatch(each -> rests(each.getKey(), each.getValue()))
              && flushes == runtime.inboxes().flushes())) {
        return true;
      }
      Uninterruptibles.sleepUninterruptibly(POLL);
    } while (System.nanoTime() - deadline < 0);
    return false;
  }

  private static boolean rests(Executor executor, long pausesBefore) {
    return (executor.cannotGoOn()
            || (executor.pauses() - pausesBefore >= PAUSES && !executor.inbox().hasWork()))
        && executor.hasSentAll();
  }
}
