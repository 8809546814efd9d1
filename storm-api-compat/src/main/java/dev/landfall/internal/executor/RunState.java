package dev.landfall.internal.executor;

import dev.landfall.TopologyFailedException;
import dev.landfall.internal.metrics.RunStats;
import dev.landfall.internal.plan.Plan;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** What a running topology and whoever controls it tell each other. Thread safe. */
public final class RunState {
  /** Who ends a run, and answers for its failures. */
  public enum Owner {
    /** A launch in this JVM. An exception ends the run. */
    LAUNCH,
    /** The engine. An exception fails its job. */
    ENGINE,
    /**
     * A cluster job's control operator. A task that throws is re-created, and other failures fail
     * the job.
     */
    STEWARD
  }

  private final Owner owner;
  private final RunStats stats;
  private final AtomicBoolean isActive;
  private final AtomicBoolean isEnded;
  private final CompletableFuture<TopologyFailedException> failure = new CompletableFuture<>();

  public RunState(Plan plan, Owner owner) {
    this(
        owner,
        new RunStats(plan),
        new AtomicBoolean(owner != Owner.STEWARD && plan.submission().isActive()),
        new AtomicBoolean());
  }

  private RunState(Owner owner, RunStats stats, AtomicBoolean isActive, AtomicBoolean isEnded) {
    this.owner = owner;
    this.stats = stats;
    this.isActive = isActive;
    this.isEnded = isEnded;
  }

  /** Returns one that shares all but the failure, which a restart of the job leaves behind. */
  RunState forAttempt() {
    return new RunState(owner, stats, isActive, isEnded);
  }

  public boolean isLaunchedHere() {
    return owner == Owner.LAUNCH;
  }

  /** Whether the engine may start the tasks again once these have stopped. */
  boolean mayRestart() {
    return !isLaunchedHere() && !isEnded.get();
  }

  boolean recreatesTasks() {
    return owner == Owner.STEWARD;
  }

  public RunStats stats() {
    return stats;
  }

  /** Completes with the first failure. */
  public CompletableFuture<TopologyFailedException> failure() {
    return failure;
  }

  public void fail(String where, Throwable cause) {
    failure.complete(new TopologyFailedException(where, cause));
  }

  public void throwIfFailed() {
    TopologyFailedException failed = failure.getNow(null);
    if (failed != null) {
      throw failed;
    }
  }

  public boolean isActive() {
    return isActive.get();
  }

  public void setActive(boolean active) {
    isActive.set(active);
  }

  /** Whether it is too late to start an executor. */
  public boolean isEnded() {
    return isEnded.get() || failure.isDone();
  }

  public void end() {
    isEnded.set(true);
  }
}
