package dev.landfall.internal.launch;

import dev.landfall.internal.executor.RunState;
import dev.landfall.internal.executor.RuntimeRegistry;
import dev.landfall.internal.executor.TopologyRuntime;
import dev.landfall.internal.plan.Plan;
import java.time.Duration;
import java.util.List;
import org.apache.storm.shade.com.google.common.util.concurrent.Uninterruptibles;

/** Lets the tuples that are on their way in this JVM finish, once the spouts are deactivated. */
public final class Drain {
  private static final Duration POLL = Duration.ofMillis(10);

  /** Trees that a bolt holds on to, in a window say, would keep a drain waiting for nothing. */
  private static final int QUIET_POLLS_WITH_PENDING = 50;

  /** A tuple may pass between two looks at the executors, so one quiet poll proves nothing. */
  private static final int QUIET_POLLS = 3;

  private Drain() {}

  /** Even a kill with no wait lets the spouts see their deactivation. */
  public static void afterKill(Plan plan, RunState state) {
    var unused = await(plan, state, Duration.ofMillis(100));
  }

  /** Returns whether all came to rest. */
  static boolean await(Plan plan, RunState state, Duration limit) {
    long deadline = System.nanoTime() + limit.toNanos();
    int quietPolls = 0;
    while (System.nanoTime() - deadline < 0 && !state.isEnded()) {
      List<TopologyRuntime> runtimes = RuntimeRegistry.of(plan);
      quietPolls = runtimes.stream().allMatch(TopologyRuntime::isQuiet) ? quietPolls + 1 : 0;
      if (quietPolls
          >= (runtimes.stream().anyMatch(TopologyRuntime::hasPendingTrees)
              ? QUIET_POLLS_WITH_PENDING
              : QUIET_POLLS)) {
        return true;
      }
      Uninterruptibles.sleepUninterruptibly(POLL);
    }
    return false;
  }
}
