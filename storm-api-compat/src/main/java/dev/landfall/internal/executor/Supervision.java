package dev.landfall.internal.executor;

import dev.landfall.TopologyFailedException;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.stats.RunStats;
import java.util.concurrent.CompletableFuture;

/** What a running topology and whoever controls it tell each other. Thread safe. */
public final class Supervision {
  private final RunStats stats;
  private final CompletableFuture<TopologyFailedException> failure = new CompletableFuture<>();
  private final boolean isLaunchedHere;
  private volatile boolean isActive;
  private volatile boolean isEnded;

  public Supervision(Plan plan, boolean isLaunchedHere) {
    this.isLaunchedHere = isLaunchedHere;
    stats = new RunStats(plan);
    isActive = plan.submission().isActive();
  }

  /** Whether a launch in this JVM ends the run and reports its failure, and not the engine. */
  public boolean isLaunchedHere() {
    return isLaunchedHere;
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
    return isActive;
  }

  public void setActive(boolean active) {
    isActive = active;
  }

  /** Whether it is too late to start an executor. */
  public boolean isEnded() {
    return isEnded || failure.isDone();
  }

  public void end() {
    isEnded = true;
  }
}
