package dev.landfall.internal.launch;

import dev.landfall.RunningTopology;
import dev.landfall.TopologyFailedException;
import dev.landfall.internal.executor.RunState;
import dev.landfall.internal.metrics.RunStats;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.RunMode;
import dev.landfall.internal.runtime.HostedRun;
import dev.landfall.internal.runtime.RuntimeRegistry;
import dev.landfall.internal.runtime.TopologyRuntime;
import dev.landfall.internal.state.LastCheckpoint;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.storm.shade.com.google.common.util.concurrent.Uninterruptibles;
import org.apache.storm.spout.CheckpointSpout;
import org.apache.storm.utils.Time;

/** One run of a topology, seen from the JVM that started it. */
public final class LaunchedTopology implements RunningTopology, TopologyHandle {
  private static final Duration DRAIN_LIMIT = Duration.ofSeconds(5);
  private static final Duration POLL = Duration.ofMillis(10);

  private final Plan plan;
  private final RunMode mode;
  private final HostedRun run;
  private final RunState state;

  /** Completes when the engine has taken the plan. A task may be running by then. */
  private final CompletableFuture<Job> job = new CompletableFuture<>();

  private final long startedAtMillis = Time.currentTimeMillis();

  /** Completes when it is time to shut down, with whether to drain first. */
  private final CompletableFuture<Boolean> ending = new CompletableFuture<>();

  private final CompletableFuture<Void> termination = new CompletableFuture<>();
  private volatile boolean isKilled;
  private volatile boolean wasCutShort;
  private volatile long killAtMillis = Long.MAX_VALUE;

  /** Returns a run that can be described and commanded, but has yet to be {@link #start}ed. */
  public LaunchedTopology(Plan plan, RunMode mode) {
    this.plan = plan;
    this.mode = mode;
    run = RuntimeRegistry.register(plan, mode);
    state = run.state();
  }

  /** Starts the job, and for a local run waits until its executors run or it has failed. */
  public LaunchedTopology start(Callable<Job> engine) {

    Job started;
    try {
      started = engine.call();
    } catch (Exception | Error e) {
      RuntimeRegistry.unregister(plan);
      TopologyFailedException failure =
          new TopologyFailedException(
              "The engine could not start topology \"" + plan.submission().name() + "\"", e);
      job.completeExceptionally(failure);
      termination.completeExceptionally(failure);
      throw failure;
    }
    job.complete(started);
    supervise(started);
    while (mode.isLocal()
        && !started.equals(Job.IDLE)
        && !ending.isDone()
        && run.runtimes().stream().noneMatch(TopologyRuntime::isComplete)) {
      Uninterruptibles.sleepUninterruptibly(POLL);
    }
    return this;
  }

  @Override
  public Plan plan() {
    return plan;
  }

  @Override
  public RunStats stats() {
    return state.stats();
  }

  public boolean hasFailed() {
    return state.failure().isDone();
  }

  /** Whether tuples were still on their way when the time to drain was over. */
  public boolean wasCutShort() {
    return wasCutShort;
  }

  @Override
  public int uptimeSeconds() {
    return (int) TimeUnit.MILLISECONDS.toSeconds(Time.deltaMs(startedAtMillis));
  }

  @Override
  public String status() {
    if (isKilled) {
      return "KILLED";
    }
    return state.isActive() ? "ACTIVE" : "INACTIVE";
  }

  @Override
  public String id() {
    return plan.submission().id();
  }

  @Override
  public void addCredentials(Map<String, String> uploaded) {
    run.addCredentials(uploaded);
  }

  @Override
  public synchronized void activate() {
    if (isKilled) {
      throw new IllegalStateException(
          "Topology \"" + plan.submission().name() + "\" has been killed. Submit it again.");
    }
    setActive(true);
  }

  @Override
  public void deactivate() {
    setActive(false);
  }

  @Override
  public void kill(Duration wait) {
    markKilled();
    killAtMillis = Time.currentTimeMillis() + wait.toMillis();
    endIfKillIsDue();
  }

  /**
   * Waits until the topology is idle, or for the end of a kill whose wait is over. Returns false if
   * tuples still flow after {@code limit}.
   */
  public boolean awaitIdle(Duration limit) {
    if (Time.currentTimeMillis() >= killAtMillis) {
      termination.exceptionally(failure -> null).join();
    }
    return run.awaitIdle(limit);
  }

  public void throwIfFailed() {
    state.throwIfFailed();
  }

  @Override
  public CompletableFuture<Void> termination() {
    return termination.copy();
  }

  /** Begins what {@link #close} does, without waiting. */
  public void drainAndShutDown() {
    if (mode.isLocal()) {
      markKilled();
    }
    ending.complete(true);
  }

  @Override
  public void close() {
    drainAndShutDown();
    termination.exceptionally(failure -> null).join();
    state.throwIfFailed();
  }

  /** It polls, since the wait is in Storm's time, which a test may simulate. */
  private void endIfKillIsDue() {
    if (Time.currentTimeMillis() >= killAtMillis) {
      ending.complete(false);
    } else if (!ending.isDone()) {
      CompletableFuture.delayedExecutor(POLL.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
          .execute(this::endIfKillIsDue);
    }
  }

  private synchronized void markKilled() {
    setActive(false);
    isKilled = true;
  }

  private void setActive(boolean isActive) {
    job.join(); // The engine may still be starting.
    if (!mode.isLocal()) {
      throw new UnsupportedOperationException(
          "Topology \""
              + plan.submission().name()
              + "\" runs on a remote cluster, where it can only be closed.");
    }
    run.setActive(isActive);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callbacks only complete other futures.
  private void supervise(Job started) {
    state.failure().thenRun(() -> ending.complete(false));
    started
        .result()
        .whenComplete(
            (result, failure) -> {
              if (!state.isEnded()) {
                state.fail(
                    "The engine's job for topology \"" + plan.submission().name() + "\" has ended",
                    failure != null
                        ? failure
                        : new IllegalStateException("It was cancelled from outside"));
              }
            });
    Thread thread = new Thread(this::shutDownWhenEnding, "landfall-" + id());
    thread.setDaemon(true);
    thread.start();
  }

  private long checkpointAcks() {
    return hasFailed()
        ? -1
        : stats().total(plan.component(CheckpointSpout.CHECKPOINT_COMPONENT_ID).tasks()).acked;
  }

  private void shutDownWhenEnding() {
    try {
      boolean drains = ending.join();
      boolean isCommitted =
          !state.stateClient().hasDurableTasks()
              || LastCheckpoint.await(plan.submission().conf(), this::checkpointAcks);
      boolean isDrained = run.shutDown(drains ? DRAIN_LIMIT : HostedRun.DRAIN_AFTER_KILL);
      wasCutShort = drains && !(isDrained && isCommitted) && !hasFailed();
      job.join().stopper().close();
    } catch (Throwable e) {
      state.fail(
          "The engine's job for topology \"" + plan.submission().name() + "\" did not end cleanly",
          e);
    }
    RuntimeRegistry.unregister(plan);
    TopologyFailedException failure = state.failure().getNow(null);
    if (failure == null) {
      termination.complete(null);
    } else {
      termination.completeExceptionally(failure);
    }
  }
}
