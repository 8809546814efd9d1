package dev.landfall.internal.supervisor;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.assignment.Assignment;
import dev.landfall.internal.assignment.SupervisorReport;
import dev.landfall.internal.health.WorkerHealth;
import dev.landfall.internal.link.Closing;
import dev.landfall.internal.link.ControlMessage;
import dev.landfall.internal.link.Launch;
import dev.landfall.internal.link.LinkId;
import dev.landfall.internal.link.TopologySettings;
import dev.landfall.internal.link.WorkerLimits;
import dev.landfall.internal.link.WorkerState;
import dev.landfall.internal.metrics.Counts;
import dev.landfall.internal.metrics.Incidents;
import dev.landfall.internal.metrics.MetricsSnapshot;
import dev.landfall.internal.metrics.RunStats;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.WorkerMemory;
import dev.landfall.internal.routing.Load;
import dev.landfall.internal.runtime.EngineState;
import dev.landfall.internal.worker.Folders;
import dev.landfall.internal.worker.Subprocesses;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A cluster job's workers in one TaskManager. It runs those that the topology master assigns to it,
 * and lets each take input only while the master has confirmed it and its links are whole.
 *
 * <p>It lives as long as the TaskManager keeps a slot of the job, and so outlasts all subtasks.
 * Thread safe.
 */
public final class Supervisor {
  private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);
  private static final Map<String, Supervisor> BY_RUN = new ConcurrentHashMap<>();

  /** A subtask of the engine through which the supervisor reaches the cluster. */
  public interface MasterClient {
    /** Says, without blocking, that the master should get a new {@link #report} now. */
    void reportSoon();

    /** Passes on a task's call of Nimbus, in Thrift's bytes. */
    CompletableFuture<byte[]> callNimbus(boolean isOfOwnTopology, byte[] call);
  }

  private final String id = UUID.randomUUID().toString();
  private final Plan plan;
  private final Set<LinkId> links;
  private final Duration stopLimit;
  private final RunStats stats;
  private final EngineState engineState = new EngineState();
  private final CompletableFuture<Void> termination = new CompletableFuture<>();
  private final List<MasterClient> clients = new CopyOnWriteArrayList<>();
  private final SubtaskThreads subtaskThreads = new SubtaskThreads();
  private final Endpoints endpoints = new Endpoints();
  private final Map<Integer, SupervisedWorker> workers = new ConcurrentHashMap<>();

  /** Also those that run elsewhere by now, and are still cleaning up here. */
  private final Set<WorkerSlot> unfinished = ConcurrentHashMap.newKeySet();

  private final Thread onJvmExit =
      new Thread(() -> stop(Launch.LIMIT_WITHOUT_TASK_MANAGER).join(), "landfall-supervisor-exit");
  private @Nullable Machine machine;
  private long sequence;
  private long revision;
  private long confirmedRevision = -1;
  private long epoch;
  private List<Assignment.Owner> owners = List.of();
  private boolean isActive;
  private TopologySettings settings = TopologySettings.AS_SUBMITTED;
  private volatile Assignment.@Nullable Routes routes;
  private volatile boolean isStopping;

  private Supervisor(Plan plan) {
    this.plan = plan;
    links = LinkId.allOf(plan);
    stopLimit = WorkerLimits.of(plan.submission().conf()).stop();
    stats = new RunStats(plan);
  }

  /** Returns the one that all subtasks of the job share in this JVM. */
  public static Supervisor of(PackedPlan packed) {
    return BY_RUN.computeIfAbsent(packed.runId(), unused -> new Supervisor(packed.unpack()));
  }

  public Plan plan() {
    return plan;
  }

  public EngineState engineState() {
    return engineState;
  }

  /** The caller must also see to it that {@link #release} is called in the end. */
  public synchronized void add(MasterClient client, Machine own) {
    if (machine == null) {
      machine = own;
      loadWhatAStopNeeds();
      Runtime.getRuntime().addShutdownHook(onJvmExit);
      int needed = WorkerMemory.of(plan).slotMegabytes();
      if (own.slotMegabytes() < needed) {
        LOG.warn(
            "Each worker of \"{}\" needs {} MB of managed memory, but this TaskManager's slots have {} MB. Raise {}.",
            plan.submission().name(),
            needed,
            own.slotMegabytes(),
            WorkerMemory.FLINK_SETTING);
      }
    }
    clients.add(client);
    revise();
  }

  public synchronized void remove(MasterClient client) {
    if (clients.remove(client)) {
      revise();
    }
  }

  /**
   * Suspends the workers, since a master that cannot be reached soon gives them to another
   * TaskManager.
   */
  public synchronized void onMasterUnreachable() {
    if (confirmedRevision == revision) {
      LOG.warn(
          "The workers of \"{}\" pause until the JobManager can be reached again",
          plan.submission().name());
      revise();
    }
  }

  /**
   * Is empty if nothing ever passes into that component from another worker. Call it on the
   * subtask's thread.
   */
  public Optional<InputEndpoint> openInput(String component, int subtask) {
    return attach(
        new InputEndpoint(plan, LinkId.into(component), subtask, this::refresh, () -> isStopping));
  }

  /**
   * The same for its output. {@code onReady} is told, and must not block, when a batch record
   * waits.
   */
  public Optional<OutputEndpoint> openOutput(String component, int subtask, Runnable onReady) {
    return attach(new OutputEndpoint(LinkId.outOf(component), subtask, this::refresh, onReady));
  }

  /**
   * Returns the subtask that takes input for a task's worker. It is known before any batch record
   * leaves one.
   */
  public int subtaskOf(LinkId input, int task) {
    return requireNonNull(requireNonNull(routes).subtasks().get(input))
        .get(plan.executorOf(task).worker());
  }

  public synchronized SupervisorReport report() {
    dropClosedEndpoints();
    Map<Integer, WorkerState> states = new HashMap<>();
    workers.forEach(
        (index, worker) ->
            Optional.ofNullable(worker.slot.state()).ifPresent(state -> states.put(index, state)));
    return new SupervisorReport(
        id,
        ++sequence,
        revision,
        endpoints.generation(),
        endpoints.subtasks(),
        states,
        epoch,
        owners);
  }

  /** Returns the counts of the tasks here, and the errors of all that have been here. */
  public RunStats.Snapshot stats() {
    return stats.snapshot(
        plan.executors().stream()
            .filter(executor -> workers.containsKey(executor.worker()))
            .flatMap(executor -> executor.tasks().stream())
            .toList());
  }

  /** Returns that of the workers here, by index. */
  public List<WorkerHealth> health() {
    return new TreeMap<>(workers)
        .values().stream().flatMap(worker -> worker.health().stream()).toList();
  }

  /** Returns those of the workers here, through all their processes. */
  public Incidents incidents() {
    return workers.values().stream()
        .map(worker -> worker.record.incidents())
        .reduce(Incidents.NONE, Incidents::plus);
  }

  public Counts countsOf(List<Integer> tasks) {
    return stats.total(tasks);
  }

  public SubtaskThreads subtaskThreads() {
    return subtaskThreads;
  }

  public Map<Integer, Load> loads() {
    Map<Integer, Load> all = new HashMap<>();
    workers.values().forEach(worker -> all.putAll(worker.loads()));
    return all;
  }

  public Map<MetricsSnapshot.Key, Number> metrics() {
    Map<MetricsSnapshot.Key, Number> all = new HashMap<>();
    workers.values().forEach(worker -> all.putAll(worker.metrics()));
    return all;
  }

  public void setLoads(Map<Integer, Load> ofAllTasks) {
    workers
        .values()
        .forEach(
            worker ->
                Optional.ofNullable(worker.slot.serving())
                    .ifPresent(process -> process.send(new ControlMessage.Loads(ofAllTasks))));
  }

  public synchronized void setActive(boolean active) {
    isActive = active;
    directWorkers();
  }

  public synchronized void setSettings(TopologySettings latest) {
    settings = latest;
    directWorkers();
  }

  public synchronized void apply(Assignment assignment) {
    if (isStopping || assignment.epoch() < epoch) {
      return;
    }
    if (assignment.epoch() > epoch) {
      epoch = assignment.epoch();
      owners = assignment.owners();
      IntStream.range(0, owners.size()).forEach(this::followOwner);
      clients.forEach(MasterClient::reportSoon);
    }
    dropClosedEndpoints();
    if (assignment.routes() != null && Objects.equals(assignment.revisions().get(id), revision)) {
      routes = assignment.routes();
      confirmedRevision = revision;
      endpoints.pair(assignment.routes(), workers.keySet());
      workers.values().forEach(SupervisedWorker::confirm);
    }
    directWorkers();
  }

  /** Begins to end the workers for good. */
  public void stop() {
    var unused = stop(stopLimit);
  }

  /**
   * Completes when, after a {@link #stop}, nothing of the topology runs in this JVM or below it.
   */
  public CompletableFuture<Void> termination() {
    return termination.copy();
  }

  /**
   * Says that the TaskManager has given up the job's slots. It does not wait for the workers' end.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The hook cannot be removed only if it is running.
  public void release() {
    BY_RUN.remove(plan.runId(), this);
    stop(stopLimit).thenRun(() -> Runtime.getRuntime().removeShutdownHook(onJvmExit));
  }

  private synchronized CompletableFuture<Void> stop(Duration limit) {
    isStopping = true;
    List<WorkerSlot> slots = List.copyOf(unfinished);
    slots.forEach(slot -> slot.stop(limit));
    return CompletableFuture.allOf(
            slots.stream().map(WorkerSlot::termination).toArray(CompletableFuture<?>[]::new))
        .thenRun(() -> termination.complete(null));
  }

  /**
   * Flink closes the job's class loader right after {@link #release}, while the workers still end.
   */
  private static void loadWhatAStopNeeds() {
    var unused =
        List.of(
            ControlMessage.class.getPermittedSubclasses(),
            Subprocesses.class,
            Folders.class,
            Closing.class);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback cannot fail.
  private void followOwner(int index) {
    Assignment.Owner owner = owners.get(index);
    SupervisedWorker running = workers.get(index);
    if (running != null && !running.owner.equals(owner)) {
      workers.remove(index);
      running.slot.stop(stopLimit);
    }
    if (owner.supervisor().equals(id) && !workers.containsKey(index)) {
      SupervisedWorker worker =
          new SupervisedWorker(plan, index, owner, requireNonNull(machine), stats, new Callbacks());
      workers.put(index, worker);
      unfinished.add(worker.slot);
      worker.slot.termination().thenRun(() -> unfinished.remove(worker.slot));
      worker.slot.start();
    }
  }

  private synchronized <E extends Endpoint> Optional<E> attach(E endpoint) {
    subtaskThreads.addCurrent(endpoint.id, endpoint.subtask);
    if (!links.contains(endpoint.id)) {
      return Optional.empty();
    }
    endpoints.add(endpoint);
    revise();
    return Optional.of(endpoint);
  }

  private synchronized void refresh() {
    dropClosedEndpoints();
    directWorkers();
  }

  private void dropClosedEndpoints() {
    if (endpoints.dropClosed()) {
      revise();
    }
  }

  /** Suspends the workers until the master has confirmed them again. */
  private void revise() {
    revision++;
    directWorkers();
    clients.forEach(MasterClient::reportSoon);
  }

  private void directWorkers() {
    Map<Integer, WorkerProcess> serving = new HashMap<>();
    workers.forEach(
        (index, worker) ->
            Optional.ofNullable(worker.slot.serving())
                .ifPresent(process -> serving.put(index, process)));
    endpoints.pointAt(serving);
    Assignment.Routes known = routes;
    if (known != null) {
      serving.forEach(
          (index, process) ->
              requireNonNull(workers.get(index))
                  .direct(
                      process,
                      confirmedRevision == revision && endpoints.connectedTo(index) == links.size(),
                      isActive,
                      known,
                      settings));
    }
  }

  private final class Callbacks implements SupervisedWorker.Parent {
    @Override
    public void onChange() {
      refresh();
      clients.forEach(MasterClient::reportSoon);
    }

    @Override
    public void checkLease(BooleanSupplier hasLapsed) {
      synchronized (Supervisor.this) {
        if (hasLapsed.getAsBoolean()) {
          LOG.warn(
              "A worker of \"{}\" or this TaskManager has stood still, so the workers pause until the JobManager has confirmed them",
              plan.submission().name());
          revise();
        }
      }
    }

    @Override
    public CompletableFuture<byte[]> callNimbus(boolean isOfOwnTopology, byte[] call) {
      return clients.stream()
          .findFirst()
          .map(client -> client.callNimbus(isOfOwnTopology, call))
          .orElseGet(
              () ->
                  CompletableFuture.failedFuture(
                      new IOException("The job is restarting. Try again.")));
    }
  }
}
