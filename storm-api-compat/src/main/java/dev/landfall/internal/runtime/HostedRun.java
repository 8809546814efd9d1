package dev.landfall.internal.runtime;

import dev.landfall.internal.executor.Executor;
import dev.landfall.internal.executor.RunState;
import dev.landfall.internal.executor.RuntimeServices;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.RunMode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * One run of a topology, as one JVM holds it. It has a {@link TopologyRuntime} for each attempt of
 * the engine's job, and outlasts them. Thread safe.
 */
public final class HostedRun {
  /** Even after a kill with no wait, the spouts get this long to see their deactivation. */
  public static final Duration DRAIN_AFTER_KILL = Duration.ofMillis(100);

  private static final Duration IDLE_POLL = Duration.ofMillis(1);
  private static final Duration DRAIN_POLL = Duration.ofMillis(10);

  /** How many polls in a row must find the run {@link Quiescence#isDrained drained}. */
  private static final int IDLE_POLLS = 3;

  /**
   * A bolt may ack a pending tree soon, or hold it for good in a window. A drain waits this long.
   */
  private static final int IDLE_POLLS_WITH_PENDING = 50;

  private final RunState state;
  private final RuntimeServices services;
  private final Map<Integer, TopologyRuntime> byAttempt = new ConcurrentHashMap<>();

  public HostedRun(Plan plan, RunMode mode, RuntimeServices services) {
    state = new RunState(plan, mode);
    this.services = services;
  }

  public RunState state() {
    return state;
  }

  /** Returns the runtimes that this JVM has now: at most one, except during a restart. */
  public List<TopologyRuntime> runtimes() {
    return List.copyOf(byAttempt.values());
  }

  /** Returns the runtime of an attempt, which the first call makes from {@code plan}. */
  public TopologyRuntime runtimeOf(int attempt, Supplier<Plan> plan) {
    TopologyRuntime known = byAttempt.get(attempt);
    if (known != null) {
      return known;
    }
    TopologyRuntime runtime =
        byAttempt.computeIfAbsent(
            attempt, unused -> new TopologyRuntime(plan.get(), state.forAttempt(), services));
    // The job has restarted during or after the kill, whose shutdown may have missed this runtime.
    if (!state.mode().isLocal() && state.isEnded()) {
      runtime.shutDown();
    }
    return runtime;
  }

  /** Has the spouts activated or deactivated, on their own threads. */
  public void setActive(boolean isActive) {
    state.setActive(isActive);
    runtimes().forEach(runtime -> runtime.executors().forEach(Executor::wake));
  }

  /** Has the workers logged in anew and the listeners told, on the executors' own threads. */
  public void addCredentials(Map<String, String> uploaded) {
    if (state.addCredentials(uploaded)) {
      runtimes().forEach(runtime -> runtime.executors().forEach(Executor::refreshCredentials));
    }
  }

  /** See {@link RunState#isSuspended}. */
  public void setSuspended(boolean isSuspended) {
    state.setSuspended(isSuspended);
    runtimes().forEach(runtime -> runtime.executors().forEach(Executor::wake));
  }

  /**
   * Waits for {@link Quiescence} or the end of the run. Returns false if {@code limit} comes first.
   */
  public boolean awaitIdle(Duration limit) {
    long deadline = services.nanoTime() + limit.toNanos();
    runtimes().forEach(runtime -> runtime.timers().runDue());
    Quiescence quiescence = new Quiescence(runtimes());
    do {
      if (state.isEnded() || quiescence.isReached()) {
        return true;
      }
      services.sleep(IDLE_POLL);
    } while (services.nanoTime() - deadline < 0);
    return false;
  }

  /**
   * Ends the run in this JVM for good, once the caller has deactivated the spouts. It lets the
   * tuples that are on their way finish, stops the executors, and closes the tasks and workers.
   *
   * @return whether all tuples finished within {@code drainLimit}
   */
  public boolean shutDown(Duration drainLimit) {
    boolean isDrained = drain(drainLimit);
    state.end();
    runtimes().forEach(TopologyRuntime::shutDown);
    return isDrained;
  }

  Optional<TopologyRuntime> findRuntime(int attempt) {
    return Optional.ofNullable(byAttempt.get(attempt));
  }

  void remove(TopologyRuntime runtime) {
    byAttempt.values().remove(runtime);
  }

  private boolean drain(Duration limit) {
    long deadline = services.nanoTime() + limit.toNanos();
    Quiescence quiescence = new Quiescence(runtimes());
    int idlePolls = 0;
    while (services.nanoTime() - deadline < 0 && !state.isEnded()) {
      idlePolls = quiescence.isDrained() ? idlePolls + 1 : 0;
      if (idlePolls >= (quiescence.hasPendingTrees() ? IDLE_POLLS_WITH_PENDING : IDLE_POLLS)) {
        return true;
      }
      services.sleep(DRAIN_POLL);
    }
    return false;
  }
}
