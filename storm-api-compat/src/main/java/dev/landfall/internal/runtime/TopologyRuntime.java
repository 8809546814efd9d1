package dev.landfall.internal.runtime;

import dev.landfall.internal.executor.Executor;
import dev.landfall.internal.executor.ExecutorContext;
import dev.landfall.internal.executor.ExecutorThread;
import dev.landfall.internal.executor.FlushTimer;
import dev.landfall.internal.executor.RunState;
import dev.landfall.internal.executor.RuntimeServices;
import dev.landfall.internal.executor.Timers;
import dev.landfall.internal.metrics.MetricsSnapshot;
import dev.landfall.internal.metrics.RunStats;
import dev.landfall.internal.plan.ExecutorSpec;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.transport.FeedbackChannel;
import dev.landfall.internal.transport.Inboxes;
import dev.landfall.internal.workarounds.ContextLoader;
import dev.landfall.internal.worker.Subprocesses;
import dev.landfall.internal.worker.Worker;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The executors of a run that live in this JVM during one attempt of the engine's job, with their
 * workers, inboxes and timers. Thread safe.
 */
public final class TopologyRuntime {
  private static final Logger LOG = LoggerFactory.getLogger(TopologyRuntime.class);

  private static final int CROWD = 16 * Runtime.getRuntime().availableProcessors();
  private static final Duration GRACE = Duration.ofMillis(100);
  private static final Duration GRACE_AFTER_INTERRUPT = Duration.ofSeconds(1);

  /** Longer than Flink's default limit on cancelling a task, which ends the TaskManager. */
  private static final Duration WAIT_BEFORE_RESTART = Duration.ofMinutes(5);

  /** A job that is only being stopped must not cost its TaskManager. */
  private static final Duration WAIT_AT_END = Duration.ofSeconds(20);

  private final Plan plan;
  private final RunState state;
  private final RuntimeServices services;
  private final ExecutorContext context;
  private final Map<Integer, Worker> workers = new TreeMap<>();
  private final Map<Integer, Executor> executors = new ConcurrentHashMap<>();
  private final List<Closeable> resources = new CopyOnWriteArrayList<>();
  private final EngineState engineState = new EngineState();
  private volatile boolean isShutDown;

  /** Code that shares a runtime with other engine instances asks the {@link RuntimeRegistry}. */
  public TopologyRuntime(Plan plan, RunState state, RuntimeServices services) {
    this.plan = plan;
    this.state = state;
    this.services = services;
    Consumer<Throwable> onTimerFailure =
        cause -> fail("The timer for ticks, timeouts and flushes has failed", cause);
    Timers timers = services.newTimers("landfall-timer", onTimerFailure);
    context =
        new ExecutorContext(
            plan,
            state,
            new Inboxes(
                plan,
                state.mode().locality(),
                services.newRandom().nextLong(),
                services::nanoTime,
                this::failForOverflow),
            services,
            timers,
            services.newTimers("landfall-load-timer", onTimerFailure),
            new FlushTimer(timers, this::flushStale),
            () -> executors.size() > CROWD);
  }

  public Plan plan() {
    return plan;
  }

  public Inboxes inboxes() {
    return context.inboxes();
  }

  public RunState state() {
    return state;
  }

  public EngineState engineState() {
    return engineState;
  }

  /**
   * Returns the one live instance of an executor, and starts it at the first call. Its tasks find
   * {@code data} among their executor data.
   */
  public Executor executor(
      ExecutorSpec spec, FeedbackChannel feedbackChannel, Map<String, Object> data) {
    Executor known = executors.get(spec.id());
    return known != null ? known : start(spec, feedbackChannel, data);
  }

  /** Returns that worker, which the first call makes. It has not been started yet. */
  public synchronized Worker worker(int index) {
    return workers.computeIfAbsent(index, unused -> services.newWorker(plan, index));
  }

  /** Has the shutdown close {@code resource}, after the tasks. */
  public void afterShutDown(Closeable resource) {
    resources.add(resource);
  }

  public boolean isShutDown() {
    return isShutDown;
  }

  /** Whether the engine has started every executor of the topology in this JVM. */
  public boolean isComplete() {
    return executors.size()
        == plan.components().stream().mapToInt(each -> each.executors().size()).sum();
  }

  /** Returns the tasks that have been started here. */
  public List<Integer> tasks() {
    return executors.values().stream().flatMap(each -> each.spec().tasks().stream()).toList();
  }

  /** Returns the present values of those tasks' metrics. */
  public Map<MetricsSnapshot.Key, Number> metrics() {
    Map<MetricsSnapshot.Key, Number> all = new HashMap<>();
    executors.values().forEach(executor -> all.putAll(executor.metrics()));
    return all;
  }

  /** Stops the executors, closes their tasks from the spouts down, and then the workers. */
  public synchronized void shutDown() {
    if (isShutDown) {
      return;
    }
    isShutDown = true;
    context.timers().shutDown();
    context.loadTimers().shutDown();
    List<Executor> upstreamFirst =
        plan.components().stream()
            .flatMap(component -> component.executors().stream())
            .map(spec -> executors.get(spec.id()))
            .filter(Objects::nonNull)
            .toList();
    List<ExecutorThread> threads =
        upstreamFirst.stream().flatMap(each -> each.requestStop().stream()).toList();
    join(threads, GRACE);
    threads.forEach(ExecutorThread::interrupt);
    join(threads, GRACE_AFTER_INTERRUPT);
    List<Subprocesses> subprocesses =
        workers.values().stream().map(Worker::findSubprocesses).toList();
    // After a failure Storm's local mode exits without cleanup. An engine's JVM lives on, and must
    // not leak.
    boolean cleansUp = !state.mode().isLocal() || !state.failure().isDone();
    try (ContextLoader unused = new ContextLoader(JvmServices.TOPOLOGY_LOADER)) {
      if (cleansUp) {
        for (Executor executor : upstreamFirst) {
          services.runShutdownStep(
              "Tasks %s of \"%s\"".formatted(executor.spec().tasks(), executor.spec().component()),
              executor::closeTasks);
        }
      }
      subprocesses.forEach(Subprocesses::end);
      workers.forEach(
          (index, worker) ->
              services.runShutdownStep(
                  "The hooks of worker " + index, () -> shutDown(index, worker, cleansUp)));
    }

    for (Closeable resource : resources) {
      try {
        resource.close();
      } catch (IOException e) {
        state.fail("The engine could not free a resource", e);
      }
    }
  }

  /**
   * Waits, after the shutdown, for the threads of executors that ignore interrupts. An engine that
   * restarts the tasks must call it first, or an old copy's late write could land after its
   * successor's.
   */
  public void awaitExecutors() {
    List<ExecutorThread> threads = new ArrayList<>();
    for (Executor executor : executors.values()) {
      executor
          .requestStop()
          .ifPresent(
              thread -> {
                threads.add(thread);
                List<StackTraceElement> stack = thread.stack();
                if (!stack.isEmpty()) {
                  LOG.warn(
                      "Tasks {} of \"{}\" ignore the interrupt. The engine waits for them to return from {}",
                      executor.spec().tasks(),
                      executor.spec().component(),
                      stack);
                }
              });
    }
    boolean isRestartLikely = state.mayRestart() && state.failure().isDone();
    join(threads, isRestartLikely ? WAIT_BEFORE_RESTART : WAIT_AT_END);
  }

  Timers timers() {
    return context.timers();
  }

  Collection<Executor> executors() {
    return executors.values();
  }

  private synchronized Executor start(
      ExecutorSpec spec, FeedbackChannel feedbackChannel, Map<String, Object> data) {
    Executor started =
        executors.computeIfAbsent(
            spec.id(),
            id -> {
              boolean isTooLate = isShutDown || state.isEnded();
              boolean isFirst = executors.isEmpty();
              Executor executor = new Executor(context, spec, feedbackChannel, data);
              if (!isTooLate) {
                executor.start(worker(spec.worker()));
                if (isFirst) {
                  timers().every(RunStats.WINDOW_STEP, state.stats()::moveWindows);
                }
              }
              return executor;
            });
    context.flushTimer().wake(); // It may have emitted before the timer could find it.
    return started;
  }

  private boolean flushStale() {
    boolean isAnyOpen = false;
    for (Executor executor : executors.values()) {
      isAnyOpen |= executor.flushIfStale();
    }
    return isAnyOpen;
  }

  private void failForOverflow(int task, Throwable cause) {
    if (!state.failure().isDone()) {
      state.stats().report(plan.executorOf(task).component(), cause);
      fail("A cycle has outgrown its limit", cause);
    }
  }

  private void fail(String where, Throwable cause) {
    state.fail(where, cause);
    executors.values().forEach(Executor::signalEngine);
  }

  private void shutDown(int index, Worker worker, boolean runsHooks) {
    try {
      try {
        if (runsHooks) {
          worker.shutDownHooks();
        }
      } finally {
        worker.release();
      }
    } catch (Throwable e) {
      if (state.mode().isOnCluster()) {
        LOG.error("Worker {} failed while it shut down", index, e);
      }
      state.fail("Worker " + index + " failed while it shut down", e);
    }
  }

  private void join(List<ExecutorThread> threads, Duration limit) {
    long deadline = services.nanoTime() + limit.toNanos();
    threads.forEach(thread -> thread.join(deadline - services.nanoTime()));
  }
}
