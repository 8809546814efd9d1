package dev.landfall.driver;

import dev.landfall.driver.Call.Method;
import dev.landfall.internal.executor.Executor;
import dev.landfall.internal.metrics.MetricsSnapshot;
import dev.landfall.internal.plan.ExecutorSpec;
import dev.landfall.internal.plan.Locality;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.RunMode;
import dev.landfall.internal.plan.Submission;
import dev.landfall.internal.runtime.HostedRun;
import dev.landfall.internal.runtime.Quiescence;
import dev.landfall.internal.runtime.TopologyRuntime;
import dev.landfall.internal.state.StateClient;
import dev.landfall.internal.transport.BatchRecord;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.apache.storm.generated.ErrorInfo;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.shade.com.google.common.base.Throwables;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.TopologyBuilder;

/**
 * Runs a topology on the caller's thread, in simulated time. The executors, routers, ledgers, Kryo
 * and shutdown are the product's own. The JVMs, threads, timers and the engine between the workers
 * are simulated, and a seed decides how they interleave, so one seed always gives the same run.
 *
 * <pre>{@code
 * var driver = new TopologyTestDriver(planOf(builder, conf), new RunMode.Cluster(), 1);
 * driver.pipeInput("spout", 1, 2);
 * driver.throwIn(driver.taskOf("bolt"), EXECUTE, new IllegalStateException());
 * driver.runUntilIdle();
 * assertThat(driver.values("spout", FAIL)).containsExactly(1);
 * }</pre>
 *
 * <p>Time passes only inside {@link #runUntilIdle}, {@link #advanceTime} and {@link #kill}. Storm's
 * own {@code Time} is not simulated. A component that blocks, or needs a thread, file or ZooKeeper
 * of its own, needs a test with real threads.
 */
public final class TopologyTestDriver {
  private static final String DATA_KEY = TopologyTestDriver.class.getName();
  private static final Duration IDLE_LIMIT = Duration.ofMinutes(1);
  private static final Duration IDLE_POLL = Duration.ofMillis(5);

  /** An engine starts a job's operators in no particular order, within about this time. */
  private static final long START_WINDOW_NANOS = Duration.ofMillis(2).toNanos();

  private record TaskMethod(int task, Method method) {}

  private final Plan plan;
  private final RunMode mode;
  private final EventLoop events;
  private final FakeEngine engine;
  private final Map<Integer, SimulatedJvm> jvms = new TreeMap<>();
  private final Map<Integer, HostedRun> runs = new TreeMap<>();
  private final Map<Integer, SimulatedThread> threads = new HashMap<>();
  private final Map<String, Object> executorData = new HashMap<>();
  private final Map<String, Queue<Object>> inputs = new HashMap<>();
  private final Map<TaskMethod, Queue<Throwable>> toThrow = new HashMap<>();
  private final Map<Integer, Integer> copies = new HashMap<>();
  private final List<Call> calls = new ArrayList<>();
  private IntConsumer onUncleanRestart;
  private Consumer<BatchRecord> stateStore = lost -> {};
  private boolean isActive;
  private int unstarted;

  /** {@code plan} comes from {@link #planOf}, and may serve many drivers. */
  public TopologyTestDriver(Plan plan, RunMode mode, long seed) {
    this.plan = plan;
    this.mode = mode;
    events = new EventLoop(seed);
    engine = new FakeEngine(plan, mode.locality(), events);
    isActive = plan.submission().isActive();
    executorData.put(DATA_KEY, this);
    executors().map(engine::jvmOf).distinct().forEach(jvm -> start(jvm, Duration.ZERO));
  }

  public static Plan planOf(TopologyBuilder builder, Map<String, Object> conf) {
    return planOf(builder.createTopology(), conf);
  }

  public static Plan planOf(StormTopology topology, Map<String, Object> conf) {
    try {
      return Plan.of(Submission.of("test", conf, ObservedComponents.wrap(topology)));
    } catch (InvalidTopologyException e) {
      throw new IllegalArgumentException(e.get_msg(), e);
    }
  }

  /** Returns a mode in which the executors are placed so. */
  public static RunMode modeWith(Locality locality) {
    return locality == Locality.BY_WORKER ? new RunMode.Cluster() : new RunMode.Embedded(locality);
  }

  /** Lets each task find {@code value} with {@code getExecutorData}. Call it before time passes. */
  public void putExecutorData(String key, Object value) {
    executorData.put(key, value);
  }

  /** Queues values for a {@link PipedSpout}, which emits each as one tracked tuple. */
  public void pipeInput(String spout, Object... values) {
    inputOf(spout).addAll(List.of(values));
  }

  /**
   * Runs until no spout has more to emit, and no tuple or ack is on its way. Trees that a bolt
   * holds stay pending. It throws the run's failure, if there is one.
   */
  public void runUntilIdle() {
    long deadline = events.nanoTime() + IDLE_LIMIT.toNanos();
    while (events.nanoTime() < deadline) {
      Quiescence quiescence = new Quiescence(runtimes());
      long flushes = quiescence.flushes();
      boolean wasComplete = unstarted == 0;
      do {
        advanceTime(IDLE_POLL);
      } while (!quiescence.isReached() && events.nanoTime() < deadline);
      if (wasComplete
          && engine.isEmpty()
          && quiescence.isReached()
          && flushes == quiescence.flushes()) {
        return;
      }
    }
    throw new AssertionError("The topology is still busy after " + IDLE_LIMIT);
  }

  /** Runs everything that falls due within {@code time}, and throws the run's failure if any. */
  public void advanceTime(Duration time) {
    events.run(time, () -> false);
    throwIfFailed();
  }

  /** Runs {@code work} between two steps of the executors, when that much time has passed. */
  public void schedule(Duration delay, Runnable work) {
    events.after(delay.toNanos(), work);
  }

  /** Returns those of the JVMs that are alive. */
  public List<StateClient> stateClients() {
    return runs.values().stream().map(run -> run.state().stateClient()).toList();
  }

  /** Gives each JVM, from now on, that channel to a state store. */
  public void connectState(Consumer<BatchRecord> store) {
    stateStore = store;
    stateClients().forEach(client -> client.connect(store));
  }

  public Duration now() {
    return Duration.ofNanos(events.nanoTime());
  }

  /** Makes the task's next call of {@code method} throw an unchecked exception or an error. */
  public void throwIn(int task, Method method, Throwable thrown) {
    toThrow.computeIfAbsent(new TaskMethod(task, method), unused -> new ArrayDeque<>()).add(thrown);
  }

  /** Holds the task's executor still, as slow user code or a busy core would. */
  public void stall(int task, Duration time) {
    threadOf(task).ifPresent(thread -> thread.stall(time));
  }

  public void interrupt(int task) {
    threadOf(task).orElseThrow().interrupt();
  }

  /**
   * Kills the JVM that runs {@code task}, with the records on their way to and from it, and starts
   * a new one after {@code downtime}. The other JVMs go on.
   */
  public void loseWorker(int task, Duration downtime) {
    int jvm = engine.jvmOf(plan.executorOf(task));
    jvms.get(jvm).kill();
    engine.disconnect(jvm);
    start(jvm, downtime);
  }

  /**
   * From now on a task that cannot be re-created in place is no failure of the run. {@code
   * supervisor} gets a task of its worker, and is to call {@link #loseWorker}.
   */
  public void onUncleanRestart(IntConsumer supervisor) {
    onUncleanRestart = supervisor;
    runs.keySet().forEach(this::watch);
  }

  /** As while a worker's links are down, or its lease has lapsed. */
  public void setSuspended(int task, boolean isSuspended) {
    runs.get(engine.jvmOf(plan.executorOf(task))).setSuspended(isSuspended);
  }

  /** As when the task's machine goes on after a long pause, and nothing has suspended it yet. */
  public void outliveLease(int task) {
    jvms.get(engine.jvmOf(plan.executorOf(task))).outliveLease();
  }

  /** As after the death of another worker. */
  public void failPendingTrees(int spoutTask) {
    engine.executorOf(plan.executorOf(spoutTask)).ifPresent(Executor::failPendingTrees);
  }

  /**
   * Returns the tasks that {@link #loseWorker} would take along with {@code task}, and that too.
   */
  public List<Integer> tasksBeside(int task) {
    return executorsIn(engine.jvmOf(plan.executorOf(task)))
        .flatMap(each -> each.tasks().stream())
        .toList();
  }

  /** From now on the engine drops this share of the batch records that pass between JVMs. */
  public void dropRecords(double share) {
    engine.dropRate = share;
  }

  /** From now on the engine delays each batch record by up to {@code max}, in place of 1 ms. */
  public void delayRecords(Duration max) {
    engine.maxDelayNanos = max.toNanos();
  }

  public void setActive(boolean active) {
    isActive = active;
    runs.values().forEach(run -> run.setActive(active));
  }

  /**
   * Deactivates the spouts and shuts down. Returns whether all tuples finished within the limit.
   */
  public boolean kill(Duration drainLimit) {
    setActive(false);
    boolean isDrained = true;
    for (HostedRun run : runs.values()) {
      isDrained &= run.shutDown(drainLimit);
    }
    return isDrained;
  }

  /** Returns a component's lowest task id. */
  public int taskOf(String component) {
    return plan.component(component).tasks().get(0);
  }

  /** Returns all calls so far, in order, except those of {@code nextTuple}. */
  public List<Call> calls() {
    return calls;
  }

  public List<Call> calls(String component, Method method) {
    return calls.stream()
        .filter(
            call ->
                call.method() == method && plan.component(component).tasks().contains(call.task()))
        .toList();
  }

  /** Returns the {@link Call#value} of each of those calls. */
  public List<Object> values(String component, Method method) {
    return calls(component, method).stream().map(Call::value).toList();
  }

  /** Returns the errors that Nimbus would show for a component. */
  public List<String> errors(String component) {
    return runs.values().stream()
        .flatMap(run -> run.state().stats().errors(component).stream())
        .map(ErrorInfo::get_error)
        .toList();
  }

  public Map<MetricsSnapshot.Key, Number> metrics() {
    Map<MetricsSnapshot.Key, Number> all = new HashMap<>();
    runtimes().forEach(runtime -> all.putAll(runtime.metrics()));
    return all;
  }

  /** Returns how many tuples a component's first task has emitted. */
  public long emitted(String component) {
    return metrics()
        .get(new MetricsSnapshot.Key(component, taskOf(component), "emitted"))
        .longValue();
  }

  static TopologyTestDriver of(TopologyContext context) {
    return (TopologyTestDriver) context.getExecutorData(DATA_KEY);
  }

  Queue<Object> inputOf(String spout) {
    return inputs.computeIfAbsent(spout, unused -> new ArrayDeque<>());
  }

  BiConsumer<Method, Object> observeNewCopy(int task) {
    int copy = copies.merge(task, 1, Integer::sum) - 1;
    return (method, argument) -> {
      if (method != Method.NEXT_TUPLE) {
        calls.add(new Call(now(), task, copy, method, argument));
      }
      Queue<Throwable> waiting = toThrow.get(new TaskMethod(task, method));
      if (waiting != null && !waiting.isEmpty()) {
        Throwables.throwIfUnchecked(waiting.remove());
        throw new AssertionError("Only unchecked exceptions can be thrown in a task");
      }
    };
  }

  private void start(int index, Duration delay) {
    SimulatedJvm jvm = new SimulatedJvm(events);
    HostedRun run = new HostedRun(plan, mode, jvm);
    jvms.put(index, jvm);
    runs.put(index, run);
    run.setActive(isActive);
    run.setSuspended(false);
    run.state().stateClient().connect(record -> stateStore.accept(record));
    if (onUncleanRestart != null) {
      watch(index);
    }
    TopologyRuntime runtime = run.runtimeOf(0, () -> plan);
    for (ExecutorSpec spec : executorsIn(index).toList()) {
      unstarted++;
      events.after(
          delay.toNanos() + events.random.nextLong(START_WINDOW_NANOS),
          () -> {
            unstarted--;
            if (!jvm.isDead()) {
              Executor executor = runtime.executor(spec, engine::sendFeedback, executorData);
              threads.put(spec.id(), jvm.newestThread());
              engine.connect(new FakeEngine.Subtask(executor, runtime, jvm));
            }
          });
    }
  }

  private void watch(int jvm) {
    HostedRun run = runs.get(jvm);
    var unused =
        run.state()
            .failure()
            .thenAccept(
                failure -> {
                  if (failure.getMessage().endsWith("cannot be re-created in place")) {
                    events.after(
                        0,
                        () ->
                            onUncleanRestart.accept(
                                executorsIn(jvm).findFirst().orElseThrow().firstTask()));
                  }
                });
  }

  private Optional<SimulatedThread> threadOf(int task) {
    return Optional.ofNullable(threads.get(plan.executorOf(task).id()));
  }

  private Stream<ExecutorSpec> executors() {
    return plan.components().stream().flatMap(component -> component.executors().stream());
  }

  private Stream<ExecutorSpec> executorsIn(int jvm) {
    return executors().filter(executor -> engine.jvmOf(executor) == jvm);
  }

  private List<TopologyRuntime> runtimes() {
    return runs.values().stream().flatMap(run -> run.runtimes().stream()).toList();
  }

  private void throwIfFailed() {
    runtimes().forEach(runtime -> runtime.state().throwIfFailed());
  }
}
