package dev.landfall.cluster.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.cluster.internal.blobstore.FlinkBlobFiles;
import dev.landfall.cluster.internal.client.TopologyJobs.Deployed;
import dev.landfall.cluster.internal.job.Rescaling;
import dev.landfall.cluster.internal.state.StateSettings;
import dev.landfall.internal.blobstore.BlobRepository;
import dev.landfall.internal.blobstore.MappedBlob;
import dev.landfall.internal.health.HealthJson;
import dev.landfall.internal.health.WorkerHealth;
import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.nimbus.BaseNimbus;
import dev.landfall.internal.plan.Confs;
import dev.landfall.internal.plan.DurableState;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.Submission;
import dev.landfall.internal.plan.WorkerMemory;
import dev.landfall.internal.remote.RemoteCluster;
import dev.landfall.internal.state.Restore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.client.JobStatusMessage;
import org.apache.storm.Config;
import org.apache.storm.Constants;
import org.apache.storm.generated.ClusterSummary;
import org.apache.storm.generated.ComponentPageInfo;
import org.apache.storm.generated.Credentials;
import org.apache.storm.generated.ErrorInfo;
import org.apache.storm.generated.GetInfoOptions;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.LogConfig;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.RebalanceOptions;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.SubmitOptions;
import org.apache.storm.generated.SupervisorSummary;
import org.apache.storm.generated.TopologyInfo;
import org.apache.storm.generated.TopologyPageInfo;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.shade.com.google.common.base.Suppliers;
import org.apache.storm.shade.com.google.common.cache.Cache;
import org.apache.storm.shade.com.google.common.cache.CacheBuilder;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Time;
import org.apache.storm.utils.Utils;
import org.apache.storm.utils.WrappedAlreadyAliveException;
import org.apache.storm.utils.WrappedIllegalStateException;
import org.apache.storm.utils.WrappedInvalidTopologyException;
import org.apache.storm.utils.WrappedNotAliveException;
import org.jspecify.annotations.Nullable;

/**
 * A topology is a job of its name. What concerns one topology is passed on to the topology master
 * in that job. Thread safe.
 */
final class ClusterNimbus extends BaseNimbus implements RemoteCluster.Client {
  private static final Duration PATIENCE_OF_A_KILL = Duration.ofSeconds(10);

  /** One page of the UI makes several calls for a topology, and each search lists all jobs. */
  private final Cache<String, Deployed> lastRead =
      CacheBuilder.newBuilder().expireAfterWrite(1, TimeUnit.SECONDS).build();

  private final RestApi api;
  private final Deployer deployer;
  private final Map<String, Object> conf;
  private final RemoteCluster.Bundler bundler;
  private final TopologyJobs topologies;
  private final JobKiller killer;
  private final Supplier<BlobRepository> blobs;

  ClusterNimbus(
      RestApi api,
      Configuration settings,
      Map<String, Object> conf,
      RemoteCluster.Bundler bundler) {
    this.api = api;
    this.conf = conf;
    this.bundler = bundler;
    deployer = new Deployer(api, settings);
    topologies = new TopologyJobs(api);
    killer = new JobKiller(api);
    blobs = Suppliers.memoize(() -> FlinkBlobFiles.open(conf, deployer.jobSettings()));
  }

  @Override
  protected Map<String, Object> clusterConf() {
    return conf;
  }

  @Override
  public boolean isTopologyNameAllowed(String name) {
    return api.jobs().stream().noneMatch(job -> job.getJobName().equals(name));
  }

  @Override
  public void submitTopologyWithOpts(
      String name, String jar, String confJson, StormTopology topology, SubmitOptions options)
      throws TException {
    requireFree(name);
    Submission submission =
        Submission.ofRequest(name, conf, Utils.parseJson(confJson), topology, options);
    Plan plan = Plan.of(submission);
    try {
      var unused = MappedBlob.allIn(submission.conf());
    } catch (IllegalArgumentException e) {
      throw new WrappedInvalidTopologyException(e.getMessage());
    }
    deployer.requireMemory(plan, true);
    try {
      PreparedJob job =
          deployer.prepare(
              submission.conf(), bundler.jarsOf(submission, api.javaRelease()), List.of(), 0);
      requireFree(name); // The checks above take seconds.
      deployer.start(job);
      announce(job, plan);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void killTopologyWithOpts(String name, KillOptions options) throws TException {
    long start = Time.currentTimeMillis();
    for (boolean isFirst = true; ; isFirst = false) {
      try {
        killer.kill(named(name), options);
        return;
      } catch (Engine.Unanswered e) {
        // A job that has paused, or is changing its leader, answers later. A JobManager that is
        // away lists no jobs.
        if (!isFirst && Time.deltaMs(start) > PATIENCE_OF_A_KILL.toMillis()) {
          killer.cancel(
              api.jobs().stream()
                  .filter(job -> job.getJobName().equals(name) && topologies.mayBeTopology(job))
                  .findFirst()
                  .orElseThrow(() -> e),
              conf);
          return;
        }
        Utils.sleep(500);
      }
    }
  }

  @Override
  public void startFrom(Restore restore) {
    deployer.startFrom(restore);
  }

  @Override
  public String killWithSavepoint(String name, KillOptions options, String directory)
      throws TException {
    Deployed topology = unkilled(name);
    Map<String, Object> own = topology.conf();
    if (!DurableState.isOn(own)) {
      throw new Engine.Refusal(
          "Topology \"%s\" keeps no state in Flink's checkpoints, so a savepoint would be empty. Kill it without --savepoint."
              .formatted(name));
    }
    topology.master().deactivate(name);
    Utils.sleep(Confs.waitOf(own, options).toMillis());
    requireStillInactive(topology);
    return new StopWithSavepoint(api, topology, own).run(directory);
  }

  /** Unlike Storm's, it returns only when the new job takes calls. Its workers start later. */
  @Override
  public void rebalance(String name, RebalanceOptions options) throws TException {
    Deployed old = unkilled(name);
    Map<String, Object> own = old.conf();
    try (Rebalance rebalance = new Rebalance(old.master(), old.summary())) {
      Rescaling change = rebalance.rescaling(own, options);
      Optional<Plan> plan =
          old.hasWorkerProcesses() ? Optional.of(rebalance.planAfter(change)) : Optional.empty();
      plan.ifPresent(each -> deployer.requireMemory(each, false));
      PreparedJob job =
          deployer.prepare(
              Utils.merge(conf, own),
              rebalance.downloadJars(),
              List.of(change.toJson()),
              Slots.of(api.vertices(old.job().getJobId())));
      Optional<String> checkpoints = StateSettings.directoryIn(job.graph.getJobConfiguration());
      if (DurableState.isOn(own) && checkpoints.isEmpty()) {
        throw new Engine.Refusal(
            "Topology \"%s\" would lose its state, since no checkpoint directory is set now. Set %s in Flink's config.yaml."
                .formatted(name, CheckpointingOptions.CHECKPOINTS_DIRECTORY.key()));
      }
      // The wait is here and not in the job, so that an interruption loses nothing.
      old.master().deactivate(name);
      Utils.sleep(Rebalance.waitOf(own, options).toMillis());
      Retry.untilAnswered(() -> requireStillInactive(old));
      Rebalance.Carried carried =
          old.tellsHealth() ? rebalance.carried() : Rebalance.Carried.NOTHING;
      if (DurableState.isOn(own)) {
        String savepoint = new StopWithSavepoint(api, old, own).run(checkpoints.orElseThrow());
        System.err.printf(
            "landfall: The state of \"%s\" is in %s until the new job has taken it over%n",
            name, savepoint);
        job.takeOver(savepoint);
      }
      replace(old, job);
      Retry.untilAnswered(() -> carried.giveTo(this, old.summary()));
      plan.ifPresent(each -> announce(job, each));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void activate(String name) throws TException {
    unkilled(name).master().activate(name);
  }

  @Override
  public void deactivate(String name) throws TException {
    named(name).master().deactivate(name);
  }

  @Override
  public List<TopologySummary> getTopologySummaries() throws TException {
    return topologies.summaries();
  }

  /** Each TaskManager stands for a supervisor, with the managed memory that its workers get. */
  @Override
  public ClusterSummary getClusterInfo() throws TException {
    ClusterSummary cluster = super.getClusterInfo();
    cluster.set_supervisors(
        api.taskManagers().stream()
            .map(ClusterNimbus::asSupervisor)
            .collect(Collectors.toCollection(ArrayList::new)));
    return cluster;
  }

  @Override
  public List<WorkerHealth> workersOf(String id) throws TException {
    Deployed topology = forReading(id);
    return topology.tellsHealth()
        ? HealthJson.read(UTF_8.decode(topology.master().downloadChunk(HealthJson.NAME)).toString())
        : List.of();
  }

  @Override
  public Optional<ErrorInfo> jobFailure(String name) {
    return api.jobsEver().stream()
        .filter(job -> job.getJobName().equals(name))
        .reduce((earlier, later) -> later)
        .flatMap(job -> api.failure(job.getJobId()));
  }

  @Override
  public void setLogConfig(String id, LogConfig changes) throws TException {
    ofThisRelease(withId(id)).setLogConfig(id, changes);
  }

  @Override
  public LogConfig getLogConfig(String id) throws TException {
    return ofThisRelease(withId(id)).getLogConfig(id);
  }

  @Override
  public void uploadNewCredentials(String name, Credentials credentials) throws TException {
    ofThisRelease(named(name)).uploadNewCredentials(name, credentials);
  }

  @Override
  protected BlobRepository blobs() {
    return blobs.get();
  }

  /** As on Storm, since the topology's next worker could not start. */
  @Override
  public void deleteBlob(String key) throws TException {
    for (Deployed topology : topologies.among(api.jobs(), job -> true)) {
      if (topology.conf().get(Config.TOPOLOGY_BLOBSTORE_MAP) instanceof Map<?, ?> mapped
          && mapped.containsKey(key)) {
        throw new WrappedIllegalStateException(
            "The blob \"%s\" is in use by the topology \"%s\". Kill that first."
                .formatted(key, topology.summary().get_name()));
      }
    }
    super.deleteBlob(key);
  }

  @Override
  public void close() {
    endTransfers();
    api.close();
  }

  @Override
  public TopologySummary getTopologySummaryByName(String name) throws TException {
    return named(name).summary();
  }

  @Override
  public TopologyInfo getTopologyInfoWithOpts(String id, GetInfoOptions options) throws TException {
    return masterOf(id).getTopologyInfoWithOpts(id, options);
  }

  @Override
  public TopologyPageInfo getTopologyPageInfo(
      String id, @Nullable String window, boolean includesSystem) throws TException {
    return masterOf(id).getTopologyPageInfo(id, window, includesSystem);
  }

  @Override
  public ComponentPageInfo getComponentPageInfo(
      String id, String component, @Nullable String window, boolean includesSystem)
      throws TException {
    return masterOf(id).getComponentPageInfo(id, component, window, includesSystem);
  }

  @Override
  public String getTopologyConf(String id) throws TException {
    return masterOf(id).getTopologyConf(id);
  }

  @Override
  public StormTopology getTopology(String id) throws TException {
    return masterOf(id).getTopology(id);
  }

  @Override
  public StormTopology getUserTopology(String id) throws TException {
    return masterOf(id).getUserTopology(id);
  }

  private static void announce(PreparedJob job, Plan plan) {
    System.err.printf(
        "landfall: \"%s\" runs as job %s, in %d of the cluster's slots, each with at least %d MB of managed memory%n",
        job.name(), job.id, Slots.of(job.graph), WorkerMemory.of(plan).slotMegabytes());
    if (DurableState.isWantedBy(plan)) {
      StateSettings.directoryIn(job.graph.getJobConfiguration())
          .ifPresent(
              directory ->
                  System.err.printf(
                      "landfall: Its state is kept in the checkpoints under %s/%s%n",
                      directory, job.id));
    }
  }

  private static SupervisorSummary asSupervisor(RestApi.TaskManager machine) {
    int used = machine.slots() - machine.freeSlots();
    SupervisorSummary supervisor =
        new SupervisorSummary(machine.id(), 0, machine.slots(), used, machine.id());
    supervisor.set_total_resources(
        Map.of(
            Constants.COMMON_TOTAL_MEMORY_RESOURCE_NAME,
            (double) (machine.slots() * machine.slotMegabytes()),
            Constants.COMMON_CPU_RESOURCE_NAME,
            100 * machine.cores()));
    supervisor.set_used_mem((double) (used * machine.slotMegabytes()));
    supervisor.set_used_cpu(100 * machine.cores() * used / Math.max(1, machine.slots()));
    return supervisor;
  }

  private static Nimbus.Iface ofThisRelease(Deployed topology) {
    if (!topology.tellsHealth()) {
      throw new Engine.Refusal(
          "Topology \"%s\" was submitted with an earlier Landfall, which lacks this call. Kill it, and submit it again."
              .formatted(topology.summary().get_name()));
    }
    return topology.master();
  }

  private void requireStillInactive(Deployed before) throws TException {
    String name = before.summary().get_name();
    Deployed now = unkilled(name);
    if (!now.job().getJobId().equals(before.job().getJobId())
        || now.summary().get_status().equals("ACTIVE")) {
      throw new Engine.Refusal(
          "Topology \""
              + name
              + "\" has been activated or replaced meanwhile. Give the command again.");
    }
  }

  /** Once the old job is killed only this JVM has the topology, so it does not give up soon. */
  private void replace(Deployed old, PreparedJob next) throws TException {
    JobID job = old.job().getJobId();
    KillOptions atOnce = new KillOptions();
    atOnce.set_wait_secs(0);
    try {
      Retry.untilAnswered(
          () -> {
            try {
              if (api.jobs().stream().anyMatch(each -> each.getJobId().equals(job))) {
                killer.kill(old, atOnce);
              }
            } catch (NotAliveException ended) {
              // The kill has worked, though its answer was lost.
            }
            deployer.succeed(job, next);
          });
    } catch (Engine.Unanswered e) {
      throw new Engine.Refusal(
          "Topology \"%s\" may be down. If 'landfall list' does not show it, submit it again%s. %s"
              .formatted(
                  next.name(),
                  next.savepoint().map(path -> " with --from-savepoint " + path).orElse(""),
                  e.getMessage()));
    }
  }

  private void requireFree(String name) throws TException {
    if (!isTopologyNameAllowed(name)) {
      throw new WrappedAlreadyAliveException(name + " is already alive");
    }
  }

  private Deployed named(String name) throws TException {
    List<JobStatusMessage> jobs = api.jobs();
    if (jobs.stream()
        .anyMatch(
            job -> job.getJobName().equals(name) && job.getJobState() == JobStatus.INITIALIZING)) {
      throw new Engine.Unanswered("The job \"" + name + "\" is starting or recovering. Try again.");
    }
    return find(
        topologies.among(jobs, job -> job.getJobName().equals(name)),
        name,
        each -> each.summary().get_name());
  }

  private Deployed unkilled(String name) throws TException {
    Deployed topology = named(name);
    if (topology.summary().get_status().equals("KILLED")) {
      throw new Engine.Refusal("Topology \"" + name + "\" has been killed. Submit it again.");
    }
    return topology;
  }

  private Nimbus.Iface masterOf(String id) throws TException {
    return forReading(id).master();
  }

  private Deployed forReading(String id) throws TException {
    Deployed topology = lastRead.getIfPresent(id);
    if (topology == null) {
      topology = withId(id);
      lastRead.put(id, topology);
    }
    return topology;
  }

  /**
   * An id starts with its name. The longest such name is asked first, so that a sick namesake is
   * seldom asked.
   */
  private Deployed withId(String id) throws TException {
    List<JobStatusMessage> candidates =
        api.jobs().stream()
            .filter(
                job ->
                    id.startsWith(job.getJobName() + "-") || id.equals(job.getJobId().toString()))
            .sorted(Comparator.comparingInt(job -> -job.getJobName().length()))
            .toList();
    for (JobStatusMessage job : candidates) {
      // A list gives the job's id for a topology that has not answered.
      if (id.equals(job.getJobId().toString())) {
        return named(job.getJobName());
      }
      for (Deployed topology : topologies.among(List.of(job), any -> true)) {
        if (topology.summary().get_id().equals(id)) {
          return topology;
        }
      }
    }
    throw new WrappedNotAliveException(id + " is not alive");
  }
}
