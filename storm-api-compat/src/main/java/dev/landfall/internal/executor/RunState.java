package dev.landfall.internal.executor;

import static java.util.Objects.requireNonNull;

import dev.landfall.TopologyFailedException;
import dev.landfall.internal.metrics.RunStats;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.RunMode;
import dev.landfall.internal.secrets.Redaction;
import dev.landfall.internal.state.StateClient;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.storm.utils.Utils;

/**
 * What the tasks of a run and the code that controls it share in one JVM: whether the run is
 * active, has ended or has failed, and its statistics. Thread safe.
 */
public final class RunState {
  private final RunMode mode;
  private final RunStats stats;
  private final StateClient stateClient;
  private final AtomicBoolean isActive;
  private final AtomicBoolean isEnded;
  private final AtomicReference<Map<String, String>> credentials;
  private volatile boolean isSuspended;
  private final CompletableFuture<TopologyFailedException> failure = new CompletableFuture<>();

  /** On a cluster a worker starts inactive and suspended, until its supervisor says otherwise. */
  public RunState(Plan plan, RunMode mode) {
    this(
        mode,
        new RunStats(plan),
        new StateClient(plan),
        new AtomicBoolean(!mode.isOnCluster() && plan.submission().isActive()),
        new AtomicBoolean(),
        new AtomicReference<>(plan.submission().credentials()));
  }

  private RunState(
      RunMode mode,
      RunStats stats,
      StateClient stateClient,
      AtomicBoolean isActive,
      AtomicBoolean isEnded,
      AtomicReference<Map<String, String>> credentials) {
    this.credentials = credentials;
    Redaction.hideCredentials(credentials());
    this.stateClient = stateClient;
    this.mode = mode;
    this.stats = stats;
    this.isActive = isActive;
    this.isEnded = isEnded;
    isSuspended = mode.isOnCluster();
  }

  /**
   * Returns the state for one attempt of the engine's job. It shares all but the failure, which a
   * restart of the job leaves behind. A local run and a worker process have only one attempt, and
   * share that too.
   */
  public RunState forAttempt() {
    return mode.isLocal() || mode.isOnCluster()
        ? this
        : new RunState(mode, stats, stateClient, isActive, isEnded, credentials);
  }

  public RunMode mode() {
    return mode;
  }

  /** Whether the engine may start the tasks again once the present ones have stopped. */
  public boolean mayRestart() {
    return !mode.isLocal() && !isEnded.get();
  }

  public RunStats stats() {
    return stats;
  }

  public StateClient stateClient() {
    return stateClient;
  }

  public Map<String, String> credentials() {
    return requireNonNull(credentials.get());
  }

  /**
   * Puts {@code uploaded} over the present credentials, as Nimbus does, and returns whether any has
   * changed.
   */
  public boolean addCredentials(Map<String, String> uploaded) {
    Redaction.hideCredentials(uploaded);
    return !credentials
        .getAndUpdate(present -> Map.copyOf(Utils.merge(present, uploaded)))
        .entrySet()
        .containsAll(uploaded.entrySet());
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

  /**
   * Whether the tasks must take no input, tick or ack, since another copy of their worker may be
   * running, or what they send may be lost.
   */
  public boolean isSuspended() {
    return isSuspended;
  }

  public void setSuspended(boolean suspended) {
    isSuspended = suspended;
  }

  /** Whether the run has been ended or has failed, so that it is too late to start an executor. */
  public boolean isEnded() {
    return isEnded.get() || failure.isDone();
  }

  public void end() {
    isEnded.set(true);
  }
}
