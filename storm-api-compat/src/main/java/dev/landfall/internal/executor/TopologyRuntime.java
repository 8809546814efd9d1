package dev.landfall.internal.executor;

import dev.landfall.internal.metrics.RunStats;
import dev.landfall.internal.plan.ExecutorSpec;
import dev.landfall.internal.plan.Locality;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.transport.FeedbackChannel;
import dev.landfall.internal.transport.Inboxes;
import dev.landfall.internal.workarounds.ContextLoader;
import dev.landfall.internal.workarounds.ShellShutdownHooks;
import dev.landfall.internal.worker.Subprocesses;
import dev.landfall.internal.worker.Worker;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The part of a run that lives in this JVM: executors, their workers and timers. Thread safe. */
public final class TopologyRuntime {
  /** The loader of Storm and the user's jar. An engine's own loader must not reach user code. */
  static final ClassLoader TOPOLOGY_LOADER = TopologyRuntime.class.getClassLoader();

  /** A busy or blocked component's emits leave after one to two of these periods. */
  private static final long LINGER_MILLIS = 2;

  private static final int CROWD = 16 * Runtime.getRuntime().availableProcessors();

  private static final Duration GRACE = Duration.ofMillis(100);
  private static final Duration GRACE_AFTER_INTERRUPT = Duration.ofSeconds(1);

  /** Longer than Flink's default limit on cancelling a task, which ends the TaskManager. */
  private static final Duration WAIT_BEFORE_RESTART = Duration.ofMinutes(5);

  /** A killed job must finish before its coordinator gives up on it. */
  private static final Duration WAIT_AT_END = Duration.ofSeconds(20);

  private final Plan plan;
  private final RunState state;
  private final Inboxes inboxes;
  private final Map<Integer, Worker> workers = new TreeMap<>();
  private final Map<Integer, Executor> executors = new ConcurrentHashMap<>();
  private final ScheduledExecutorService timer = newTimer("landfall-timer");
  private final Timers timers = new Timers((period, work) -> every(timer, period, work));

  /** A custom grouping's {@code refreshLoad} may block, and must not hold up ticks and flushes. */
  private final ScheduledExecutorService loadTimer = newTimer("landfall-load-timer");

  private final Timers loadTimers = new Timers((period, work) -> every(loadTimer, period, work));
  private final List<Closeable> resources = new CopyOnWriteArrayList<>();
  private @Nullable Object engineState;
  private volatile boolean isShutDown;

  TopologyRuntime(Plan plan, RunState state, Locality locality) {
    this.plan = plan;
    this.state = state;
    inboxes = new Inboxes(plan, locality, this::failForOverflow);
  }

  /** Returns a host that no other engine instance shares, and that the caller shuts down. */
  public static TopologyRuntime standalone(Plan plan) {
    return new TopologyRuntime(plan, new RunState(plan, RunState.Owner.ENGINE), Locality.ONE_JVM);
  }

  public Plan plan() {
    return plan;
  }

  public Inboxes inboxes() {
    return inboxes;
  }

  public RunState state() {
    return state;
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

  /** Returns what the engine keeps beside this host, which the first call makes. */
  public synchronized <T> T engineState(Class<T> type, Supplier<T> factory) {
    if (engineState == null) {
      engineState = factory.get();
    }
    return type.cast(engineState);
  }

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

  public void wakeAll() {
    executors.values().forEach(Executor::wake);
  }

  /** Whether no tuple is on its way and every spout has been deactivated. */
  public boolean isQuiet() {
    return executors.values().stream().allMatch(Executor::isQuiet);
  }

  public boolean hasPendingTrees() {
    return executors.values().stream().anyMatch(Executor::hasPendingTrees);
  }

  /** Stops the executors, closes their tasks from the spouts down, and then the workers. */
  public synchronized void shutDown() {
    if (isShutDown) {
      return;
    }
    isShutDown = true;
    timer.shutdownNow();
    loadTimer.shutdownNow();
    List<Executor> upstreamFirst =
        plan.components().stream()
            .flatMap(component -> component.executors().stream())
            .map(spec -> executors.get(spec.id()))
            .filter(Objects::nonNull)
            .toList();
    upstreamFirst.forEach(Executor::requestStop);
    awaitStop(upstreamFirst, GRACE);
    upstreamFirst.forEach(Executor::interrupt);
    awaitStop(upstreamFirst, GRACE_AFTER_INTERRUPT);

    List<Subprocesses> subprocesses =
        workers.values().stream().map(Worker::findSubprocesses).toList();
    // Storm's local mode dies without cleanup. A cluster's JVM lives on, and must not leak.
    boolean cleansUp = !state.isLaunchedHere() || !state.failure().isDone();
    try (ContextLoader unused = new ContextLoader(TOPOLOGY_LOADER)) {
      if (cleansUp) {
        upstreamFirst.forEach(Executor::closeTasks);
      }
      subprocesses.forEach(Subprocesses::end);
      workers.forEach((index, worker) -> shutDown(index, worker, cleansUp));
    }
    if (state.recreatesTasks()) {
      ShellShutdownHooks.remove(TOPOLOGY_LOADER);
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
   * Waits until the executors' threads have ended, which one that ignores interrupts may outlive
   * the shutdown for. An engine that restarts the tasks must call it first, or an old copy's late
   * write could land after its successor's.
   */
  public void awaitExecutors() {
    boolean isRestartLikely =
        state.mayRestart() && (state.recreatesTasks() || state.failure().isDone());
    executors.values().forEach(Executor::warnIfRunning);
    awaitStop(List.copyOf(executors.values()), isRestartLikely ? WAIT_BEFORE_RESTART : WAIT_AT_END);
  }

  /** Whether so many executors share each core that their batches tend to be tiny. */
  boolean isCrowded() {
    return executors.size() > CROWD;
  }

  Timers timers() {
    return timers;
  }

  Timers loadTimers() {
    return loadTimers;
  }

  Collection<Executor> executors() {
    return executors.values();
  }

  /** An executor service would drop work that has thrown without a word, so that fails the run. */
  @SuppressWarnings("FutureReturnValueIgnored") // The work ends with the timer.
  private void every(ScheduledExecutorService on, Duration period, Runnable work) {
    Runnable guarded =
        () -> {
          try {
            work.run();
          } catch (Throwable e) {
            fail("The timer for ticks, timeouts and flushes has failed", e);
          }
        };
    on.scheduleWithFixedDelay(guarded, period.toMillis(), period.toMillis(), TimeUnit.MILLISECONDS);
  }

  private static ScheduledExecutorService newTimer(String name) {
    return new ScheduledThreadPoolExecutor(
        1, work -> newThread(work, name), new ThreadPoolExecutor.DiscardPolicy());
  }

  static Thread newThread(Runnable work, String name) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    thread.setContextClassLoader(TOPOLOGY_LOADER);
    return thread;
  }

  private synchronized Executor start(
      ExecutorSpec spec, FeedbackChannel feedbackChannel, Map<String, Object> data) {
    return executors.computeIfAbsent(
        spec.id(),
        id -> {
          boolean isTooLate = isShutDown || state.isEnded();
          boolean isFirst = workers.isEmpty();

          Executor executor = new Executor(this, spec, feedbackChannel, data);
          if (!isTooLate) {
            executor.start(
                workers.computeIfAbsent(spec.worker(), index -> new Worker(plan, index)));
            if (isFirst) {
              timers.every(RunStats.WINDOW_STEP, state.stats()::moveWindows);
              every(
                  timer,
                  Duration.ofMillis(LINGER_MILLIS),
                  () -> executors.values().forEach(Executor::flushIfStale));
            }
          }
          return executor;
        });
  }

  private void failForOverflow(int task, Throwable cause) {
    ExecutorSpec spec = plan.executorOf(task);
    if (!state.failure().isDone()) {
      state.stats().report(spec.component(), cause);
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
      state.fail("Worker " + index + " failed while it shut down", e);
    }
  }

  private static void awaitStop(List<Executor> stopping, Duration limit) {
    long deadline = System.nanoTime() + limit.toNanos();
    stopping.forEach(executor -> executor.awaitStop(deadline));
  }
}
