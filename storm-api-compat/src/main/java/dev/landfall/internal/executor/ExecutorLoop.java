package dev.landfall.internal.executor;

import dev.landfall.internal.plan.Confs;
import dev.landfall.internal.transport.Inbox;
import dev.landfall.internal.transport.Message;
import dev.landfall.internal.transport.Outbox;
import dev.landfall.internal.workarounds.KryoLoader;
import dev.landfall.internal.worker.ExecutorData;
import dev.landfall.internal.worker.Worker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.apache.storm.Config;
import org.apache.storm.ICredentialsListener;
import org.apache.storm.hooks.ITaskHook;
import org.apache.storm.utils.ConfigUtils;
import org.apache.storm.utils.ObjectReader;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The life of an executor's tasks, in Storm's order. But for {@link #close} and {@link #isQuiet},
 * it runs on the executor's thread.
 *
 * @param <T> the spout or bolt
 */
abstract class ExecutorLoop<T> {
  /** Only a backstop: whatever an executor waits for also wakes it. */
  static final long LONG_WAIT_NANOS = Duration.ofSeconds(1).toNanos();

  /** Nothing says when a full receiver has room again, so the sender looks this often. */
  static final long CONGESTION_WAIT_NANOS = Duration.ofMillis(1).toNanos();

  private static final Logger LOG = LoggerFactory.getLogger(ExecutorLoop.class);

  final Executor executor;
  final TopologyRuntime runtime;
  final Inbox inbox;
  final Outbox outbox;
  final Worker worker;
  final Map<String, Object> conf;
  final Routes routes;
  final BooleanSupplier sampler;
  final List<Task<T>> tasks = new ArrayList<>();

  /** The latest numbers that v1 metrics gave, by task and name. */
  final Map<Integer, Map<String, Number>> v1Values = new ConcurrentHashMap<>();

  /** The task whose code runs now, and so is to blame for an exception. */
  int currentTask;

  private volatile boolean isOpen;
  private final Class<T> type;
  private final ExecutorData data = new ExecutorData();

  ExecutorLoop(Executor executor, Worker worker, Class<T> type) {
    this.executor = executor;
    this.worker = worker;
    this.type = type;
    runtime = executor.runtime();
    inbox = executor.inbox();
    data.shared().putAll(executor.data());
    String component = executor.spec().component();
    conf =
        Confs.ofComponent(
            worker.context().getConf(), worker.context().getComponentCommon(component));
    KryoLoader.extendToState(conf);
    outbox = executor.newOutbox(conf);
    routes = new Routes(runtime.plan(), runtime.plan().component(component), worker.context());
    if (isLoadAware()) {
      routes.followLoad(runtime.inboxes().loads());
    }
    sampler = ConfigUtils.mkStatsSampler(conf);
    currentTask = executor.spec().firstTask();
  }

  /** Calls {@code open} or {@code prepare}. */
  abstract void open(Task<T> task);

  /** Takes a tick of Storm's timer: for a bolt its own, for a spout the message timeout. */
  abstract void tick(int seconds);

  abstract boolean wantsTicks();

  /** Does a little work, or waits for some. */
  abstract void step() throws InterruptedException;

  abstract void close(T component);

  /** Gives up what a task that has thrown was working on. */
  abstract void abandon(Task<T> task);

  final void run() throws Throwable {
    for (int id : executor.spec().tasks()) {
      currentTask = id;
      tasks.add(new Task<>(this, type, worker.contextFor(id, data)));
    }
    while (!runtime.state().isActive() && !executor.isStopping()) {
      pause(LONG_WAIT_NANOS);
    }
    if (executor.isStopping()) {
      return;
    }
    TaskRestarter<T> restarter = new TaskRestarter<>(this);
    for (int id : executor.spec().tasks()) {
      try {
        start(task(id));
      } catch (Throwable e) {
        restarter.from(e);
      }
    }
    isOpen = true;
    data.isOpen().set(true);
    startTimers();
    while (!executor.isStopping()) {
      try {
        step();
      } catch (Throwable e) {
        restarter.from(e);
      }
    }
  }

  final void start(Task<T> task) {
    currentTask = task.id;
    if (task.component instanceof ICredentialsListener listener) {
      listener.setCredentials(new HashMap<>(runtime.plan().submission().credentials()));
    }
    data.isOpen().set(false); // Only then may a task register v1 metrics.
    open(task);
    task.isOpen = true;
    data.isOpen().set(isOpen);
  }

  /** Returns a fresh copy that is not open yet, and may register the same metrics again. */
  final Task<T> replace(Task<T> old) {
    data.metrics().values().forEach(byTask -> byTask.remove(old.id));
    worker.forgetMetrics(old.id);
    Task<T> fresh = new Task<>(this, type, worker.contextFor(old.id, data));
    tasks.set(old.id - executor.spec().firstTask(), fresh);
    return fresh;
  }

  /**
   * Storm would end the process, but this JVM lives on and must not leak. Any thread may call it.
   */
  final void closeDiscarded(Task<T> task) {
    if (task.claimClose()) {
      try {
        task.context.getHooks().forEach(ITaskHook::cleanup);
        close(task.component);
      } catch (Throwable e) {
        LOG.debug("{}, threw again while it was closed", executor.describe(task.id), e);
      }
    }
  }

  final Task<T> task(int id) {
    currentTask = id;
    return tasks.get(id - executor.spec().firstTask());
  }

  /** Sends what has been emitted, since no more is coming, and waits. */
  final void pause(long nanos) throws InterruptedException {
    outbox.flush();
    executor.signalIdle();
    inbox.await(nanos);
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
  }

  boolean isQuiet() {
    return outbox.isEmpty();
  }

  final void close() {
    List<Task<T>> created = List.copyOf(tasks).stream().filter(Task::claimClose).toList();
    created.forEach(
        task -> guarded(task.id, () -> task.context.getHooks().forEach(ITaskHook::cleanup)));
    // Storm closes all or none, but a TaskManager lives on and must not leak.
    created.stream()
        .filter(task -> isOpen || (task.isOpen && runtime.state().recreatesTasks()))
        .forEach(task -> guarded(task.id, () -> close(task.component)));
  }

  private void startTimers() {
    int tickSeconds = ObjectReader.getInt(conf.get(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS), 0);
    if (tickSeconds > 0 && wantsTicks()) {
      queueEvery(tickSeconds, () -> tick(tickSeconds));
    }
    MetricsReport metrics = new MetricsReport(this, data);
    metrics.periods().forEach(seconds -> queueEvery(seconds, () -> metrics.send(seconds)));
    if (routes.wantLoad() && isLoadAware()) {
      runtime
          .loadTimers()
          .every(
              Duration.ofSeconds(1),
              () ->
                  guarded(
                      executor.spec().firstTask(),
                      () -> routes.refreshLoad(runtime.inboxes().loads())));
    }
  }

  private boolean isLoadAware() {
    return !ObjectReader.getBoolean(conf.get(Config.TOPOLOGY_DISABLE_LOADAWARE_MESSAGING), false);
  }

  private void queueEvery(int seconds, Runnable work) {
    runtime.timers().every(Duration.ofSeconds(seconds), () -> inbox.add(new Message.Action(work)));
  }

  private void guarded(int task, Runnable userCode) {
    try {
      userCode.run();
    } catch (Throwable e) {
      executor.fail(task, e);
    }
  }
}
