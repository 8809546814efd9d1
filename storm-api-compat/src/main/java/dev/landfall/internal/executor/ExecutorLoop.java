package dev.landfall.internal.executor;

import dev.landfall.internal.metrics.MetricsReporter;
import dev.landfall.internal.metrics.MetricsSnapshot;
import dev.landfall.internal.plan.Confs;
import dev.landfall.internal.state.TaskState;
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
import java.util.Optional;
import java.util.Set;
import org.apache.storm.Config;
import org.apache.storm.ICredentialsListener;
import org.apache.storm.hooks.ITaskHook;
import org.apache.storm.shade.com.google.common.collect.Sets;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.utils.ObjectReader;

/**
 * The life of an executor's tasks, in Storm's order: create them, wait for activation, open them,
 * let them work, close them. It runs on the executor's thread, unless a method says otherwise.
 *
 * @param <T> the spout or bolt
 */
abstract class ExecutorLoop<T> {
  /** What a step returns when there may be more to do at once. */
  static final long NO_WAIT = 0;

  /** Only a backstop: whatever an executor waits for also wakes it. */
  static final long LONG_WAIT_NANOS = Duration.ofSeconds(1).toNanos();

  /** Nothing says when a full receiver has room again, so the sender looks this often. */
  static final long CONGESTION_WAIT_NANOS = Duration.ofMillis(1).toNanos();

  private final Executor executor;
  private final ExecutorContext context;
  private final Map<String, Object> conf;
  private final Outbox outbox;
  private final Routes routes;
  private final Worker worker;
  private final Class<T> type;
  private final ExecutorData data = new ExecutorData();
  private final MetricsReporter metrics;
  private final TaskRestarter<T> restarter;
  private final List<Task<T>> tasks = new ArrayList<>();
  private final List<TaskState> durableStates;

  /** The task whose code runs now, and so is to blame for an exception. */
  private int currentTask;

  private int nextToOpen;
  private boolean hasPaused;
  private volatile boolean isOpen;

  ExecutorLoop(Executor executor, Worker worker, Class<T> type) {
    this.executor = executor;
    this.worker = worker;
    this.type = type;
    context = executor.context();
    data.shared().putAll(executor.data());
    String component = executor.spec().component();
    conf =
        Confs.ofComponent(
            worker.context().getConf(),
            Confs.withSecrets(worker.context().getComponentCommon(component)));
    KryoLoader.extendToState(conf);
    outbox = executor.newOutbox(conf);
    routes = new Routes(context.plan(), component, worker.context(), context.services());
    if (isLoadAware()) {
      routes.followLoad(context.inboxes().loads());
    }
    metrics =
        new MetricsReporter(context.plan(), executor.spec(), conf, worker, context.state().stats());
    restarter = new TaskRestarter<>(executor, this);
    durableStates =
        executor.spec().tasks().stream().flatMap(task -> durableStateOf(task).stream()).toList();
    currentTask = executor.spec().firstTask();
  }

  /** Calls {@code open} or {@code prepare}. */
  abstract void open(Task<T> task);

  /** Whether Storm's timer is to call {@link #tick}. */
  abstract boolean wantsTicks();

  /** Takes a tick of Storm's timer: for a bolt its tick tuple, for a spout the message timeout. */
  abstract void tick(int seconds);

  /** Does a little of the open tasks' work, and returns {@link #NO_WAIT} or a {@link #pause}. */
  abstract long work() throws InterruptedException;

  /** Gives up what a task that has thrown was working on. */
  abstract void abandon(Task<T> task);

  /** Calls {@code close} or {@code cleanup}. Any thread may call it. */
  abstract void close(T component);

  /** Has the spouts told that all their pending trees have failed. */
  void failPendingTrees() {}

  /** The number of trees that the tasks wait for. Any thread may call it. */
  int pendingCount() {
    return 0;
  }

  /** Whether the tasks are spouts that have been activated. Any thread may call it. */
  boolean isActiveSpout() {
    return false;
  }

  final void createTasks() {
    for (int id : executor.spec().tasks()) {
      currentTask = id;
      tasks.add(newTask(id));
    }
  }

  /** See {@link Executor#step}. It throws what no new copy of a task can mend. */
  final long step() throws Throwable {
    if (context.state().isSuspended() || !context.services().isLeaseCurrent()) {
      return pause(LONG_WAIT_NANOS);
    }
    if (restarter.isBackingOff()) {
      return restarter.step();
    }
    try {
      if (hasPaused) {
        hasPaused = false;
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
      }
      if (isOpen) {
        for (int i = 0; i < durableStates.size(); i++) {
          durableStates.get(i).seal();
          durableStates.get(i).runDueAcks();
        }
        return work();
      }
      if (nextToOpen == 0
          && (!context.state().isActive()
              || !durableStates.stream().allMatch(TaskState::isLoaded))) {
        return pause(LONG_WAIT_NANOS);
      }
      while (nextToOpen < tasks.size()) {
        start(tasks.get(nextToOpen++));
      }
    } catch (Throwable e) {
      return restarter.discard(e);
    }
    isOpen = true;
    data.isOpen().set(true);
    startTimers();
    return NO_WAIT;
  }

  /** Sends what has been emitted, since no more is coming for now, and returns {@code nanos}. */
  final long pause(long nanos) {
    outbox.flush();
    executor.countPause();
    hasPaused = true;
    return nanos;
  }

  /** A {@link #pause} for want of room downstream. */
  final long holdBack(long nanos) {
    long wait = pause(nanos);
    executor.times().enter(ExecutorTimes.Phase.BACK_PRESSURED);
    return wait;
  }

  /** Any thread may call it. */
  final boolean isOpen() {
    return isOpen;
  }

  final void refreshCredentials() {
    executor.spec().tasks().forEach(id -> passCredentials(enter(id)));
  }

  final void start(Task<T> task) {
    currentTask = task.id;
    passCredentials(task);
    data.isOpen().set(false); // Storm lets a task register v1 metrics only while this is false.
    Set<Thread> earlier = executor.startedThreads();
    open(task);
    task.ownThreads = Sets.difference(executor.startedThreads(), earlier).immutableCopy();
    task.isOpen = true;
    data.isOpen().set(isOpen);
  }

  /** Returns a fresh copy that is not open yet, and may register the same metrics again. */
  final Task<T> replace(Task<T> old) {
    data.metrics().values().forEach(byTask -> byTask.remove(old.id));
    worker.forgetMetrics(old.id);
    Task<T> fresh = newTask(old.id);
    fresh.isRecreated = true;
    tasks.set(old.id - executor.spec().firstTask(), fresh);
    return fresh;
  }

  /** Closes the tasks at shutdown. Any thread may call it. */
  final void close() {
    List<Task<T>> created = List.copyOf(tasks).stream().filter(Task::claimClose).toList();
    created.forEach(
        task -> guarded(task.id, () -> task.context.getHooks().forEach(ITaskHook::cleanup)));
    // As on Storm, an executor that has not opened all its tasks closes none.
    if (isOpen) {
      created.forEach(task -> guarded(task.id, () -> close(task.component)));
    }
  }

  /** Returns a task whose code is about to run, and blames that task for the next exception. */
  final Task<T> enter(int id) {
    currentTask = id;
    return tasks.get(id - executor.spec().firstTask());
  }

  /** The same, by the task's position in the executor. */
  final Task<T> enterAt(int index) {
    Task<T> task = tasks.get(index);
    currentTask = task.id;
    return task;
  }

  final boolean hasDurableState() {
    return !durableStates.isEmpty();
  }

  final int currentTask() {
    return currentTask;
  }

  final List<Task<T>> tasks() {
    return tasks;
  }

  final Map<String, Object> conf() {
    return conf;
  }

  final Outbox outbox() {
    return outbox;
  }

  /** Any thread may call it. */
  final Map<MetricsSnapshot.Key, Number> metrics() {
    return metrics.snapshot(pendingCount());
  }

  private void passCredentials(Task<T> task) {
    worker.subject().update(context.state()::credentials);
    if (task.component instanceof ICredentialsListener listener) {
      listener.setCredentials(new HashMap<>(context.state().credentials()));
    }
  }

  private Task<T> newTask(int id) {
    TopologyContext own = worker.contextFor(id, data);
    T component =
        type.cast(
            Components.instantiate(
                worker.context().getRawTopology(), own.getThisComponentId(), conf));
    return new Task<>(
        component,
        own,
        conf,
        outbox,
        routes,
        context.state().stats(),
        durableStateOf(id).orElse(null),
        restarter::onSubprocessDeath);
  }

  private Optional<TaskState> durableStateOf(int task) {
    return context.state().stateClient().stateOf(task, executor::wake);
  }

  private void startTimers() {
    int tickSeconds = ObjectReader.getInt(conf.get(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS), 0);
    if (tickSeconds > 0 && wantsTicks()) {
      queueEvery(tickSeconds, () -> tick(tickSeconds));
    }
    for (int seconds : metrics.start(tasks.stream().map(task -> task.context).toList(), data)) {
      queueEvery(seconds, () -> metrics.send(seconds, id -> enter(id)::emitMetrics));
    }
    if (routes.wantLoad() && isLoadAware()) {
      context
          .loadTimers()
          .every(
              Duration.ofSeconds(1),
              () ->
                  guarded(
                      executor.spec().firstTask(),
                      () -> routes.refreshLoad(context.inboxes().loads())));
    }
  }

  private boolean isLoadAware() {
    return !ObjectReader.getBoolean(conf.get(Config.TOPOLOGY_DISABLE_LOADAWARE_MESSAGING), false);
  }

  private void queueEvery(int seconds, Runnable work) {
    context
        .timers()
        .every(
            Duration.ofSeconds(seconds),
            () -> {
              if (!context.state().isSuspended()) {
                executor.inbox().add(new Message.Action(work));
              }
            });
  }

  private void guarded(int task, Runnable userCode) {
    try {
      userCode.run();
    } catch (Throwable e) {
      executor.fail(task, e);
    }
  }
}
