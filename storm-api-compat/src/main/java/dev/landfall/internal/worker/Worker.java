package dev.landfall.internal.worker;

import com.codahale.metrics.Metric;
import com.codahale.metrics.MetricRegistry;
import dev.landfall.internal.plan.Confs;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.Submission;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.storm.Config;
import org.apache.storm.Constants;
import org.apache.storm.hooks.IWorkerHook;
import org.apache.storm.metric.SystemBolt;
import org.apache.storm.metrics2.StormMetricRegistry;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.task.WorkerTopologyContext;
import org.apache.storm.task.WorkerUserContext;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/** One Storm worker's share of this JVM. The first of its executors to run calls {@link #start}. */
public final class Worker {
  private final Submission submission;
  private final Map<String, Object> conf;
  private final WorkerSubject subject;
  private final TaskAssignment assignment;
  private final int port;
  private final WorkerFiles files;
  private final ExecutorService sharedExecutor;
  private final Map<String, Object> defaultResources;
  private final Map<String, Object> userResources = new HashMap<>();
  private final Map<String, Long> blobVersions = new ConcurrentHashMap<>();
  private final StormMetricRegistry metrics;
  private final WorkerUserContext context;
  private final List<IWorkerHook> startedHooks = new CopyOnWriteArrayList<>();
  private final AtomicBoolean isSystemTaskClaimed = new AtomicBoolean();
  private volatile boolean hasBegun;
  private boolean isStarted;

  /** {@code addresses} are those of all workers, by index. */
  public Worker(
      Plan plan,
      int index,
      List<WorkerAddress> addresses,
      WorkerFiles files,
      StormMetricRegistry metrics) {
    submission = plan.submission();
    conf = Confs.withSecrets(submission.conf());
    subject = new WorkerSubject(conf);
    assignment = new TaskAssignment(plan, index);
    assignment.locate(addresses);
    port = addresses.get(index).port();
    this.files = files;
    this.metrics = metrics;
    sharedExecutor =
        Executors.newFixedThreadPool(
            ObjectReader.getInt(conf.get(Config.TOPOLOGY_WORKER_SHARED_THREAD_POOL_SIZE)));
    defaultResources = Map.of(WorkerTopologyContext.SHARED_EXECUTOR, sharedExecutor);
    context =
        new WorkerUserContext(
            submission.systemTopology(),
            conf,
            assignment.taskToComponent,
            assignment.componentToTasks,
            assignment.componentToFields,
            submission.id(),
            files.codeDir(),
            files.pidDir(),
            port,
            assignment.workerTasks,
            defaultResources,
            userResources,
            assignment.taskToNodePort,
            addresses.get(index).host(),
            assignment.nodeToHost);
  }

  /** Shows the tasks where the workers are, after one has moved. */
  public void locate(List<WorkerAddress> addresses) {
    assignment.locate(addresses);
  }

  /** The context over the system topology, which hooks, groupers and tuples get. */
  public WorkerTopologyContext context() {
    return context;
  }

  /** Returns a task's context, over the user's topology. */
  public TopologyContext contextFor(int task, ExecutorData executor) {
    return new TopologyContext(
        submission.userTopology(),
        conf,
        assignment.taskToComponent,
        assignment.componentToTasks,
        assignment.componentToFields,
        blobVersions,
        submission.id(),
        files.codeDir(),
        files.pidDir(),
        task,
        port,
        assignment.workerTasks,
        defaultResources,
        userResources,
        executor.shared(),
        executor.metrics(),
        executor.isOpen(),
        metrics);
  }

  /**
   * Logs in, and starts the metrics reporters and hooks, once. Returns false if that failed for
   * another caller.
   */
  public synchronized boolean start(Supplier<Map<String, String>> credentials) {
    if (!hasBegun) {
      hasBegun = true;
      subject.update(credentials);
      isStarted = subject.run(this::startReportersAndHooks);
    }
    return isStarted;
  }

  private boolean startReportersAndHooks() {
    metrics.start(conf, port);
    if (submission.userTopology().is_set_worker_hooks()) {
      for (ByteBuffer bytes : submission.userTopology().get_worker_hooks()) {
        IWorkerHook hook =
            Utils.javaDeserialize(Utils.toByteArray(bytes.duplicate()), IWorkerHook.class);
        hook.start(conf, context);
        startedHooks.add(hook);
      }
    }
    return true;
  }

  public WorkerSubject subject() {
    return subject;
  }

  /** Shows the tasks which versions of the blobs are in the working directory, by local name. */
  public void setBlobVersions(Map<String, Long> versions) {
    blobVersions.putAll(versions);
  }

  public StormMetricRegistry metrics() {
    return metrics;
  }

  /** For the first caller only, registers the metrics of the worker and its JVM with task -1. */
  public Optional<TopologyContext> claimSystemTask(ExecutorData data) {
    if (isSystemTaskClaimed.getAndSet(true)) {
      return Optional.empty();
    }
    TopologyContext system = contextFor((int) Constants.SYSTEM_TASK_ID, data);
    // Only in local mode does Storm's bolt accept that a JVM has several workers.
    new SystemBolt()
        .prepare(Utils.merge(conf, Map.of(Config.STORM_CLUSTER_MODE, "local")), system, null);
    return Optional.of(system);
  }

  /**
   * Lets a task register its v2 metrics again. They are found by name, since tasks may share one
   * metric object. Storm's built-in metrics have another prefix, and carry on.
   */
  public void forgetMetrics(int task) {
    // The three parts are the topology, the host and the component, none of which has a dot.
    Pattern ofTask =
        Pattern.compile("storm\\.topology\\.([^.]*\\.){3}" + task + "\\." + port + "-");
    MetricRegistry registry = metrics.getRegistry();
    Set<Metric> unused = new HashSet<>();
    registry
        .getMetrics()
        .forEach(
            (name, metric) -> {
              if (ofTask.matcher(name).lookingAt() && registry.remove(name)) {
                unused.add(metric);
              }
            });
    registry.getMetrics().values().forEach(unused::remove);
    metrics.deregister(unused);
  }

  public Subprocesses findSubprocesses() {
    return files.findSubprocesses();
  }

  public void shutDownHooks() {
    startedHooks.forEach(IWorkerHook::shutdown);
  }

  /** Frees threads and files. */
  public void release() throws IOException {
    sharedExecutor.shutdownNow();
    files.delete();
    if (hasBegun) {
      metrics.stop();
    }
  }
}
