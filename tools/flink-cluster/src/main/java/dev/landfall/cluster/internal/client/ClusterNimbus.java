package dev.landfall.cluster.internal.client;

import dev.landfall.cluster.internal.client.TopologyJobs.Deployed;
import dev.landfall.cluster.internal.job.Rescaling;
import dev.landfall.cluster.internal.state.StateSettings;
import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.link.WorkerLimits;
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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.RecoveryClaimMode;
import org.apache.flink.runtime.client.JobStatusMessage;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.storm.generated.ComponentPageInfo;
import org.apache.storm.generated.GetInfoOptions;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.RebalanceOptions;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.SubmitOptions;
import org.apache.storm.generated.TopologyInfo;
import org.apache.storm.generated.TopologyPageInfo;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Utils;
import org.apache.storm.utils.WrappedAlreadyAliveException;
import org.jspecify.annotations.Nullable;

/**
 * A topology is a job of its name. What concerns one topology is passed on to the topology master
 * in that job. Thread safe.
 */
final class ClusterNimbus extends BaseNimbus implements RemoteCluster.Client {
  private final RestApi api;
  private final Deployer deployer;
  private final Map<String, Object> conf;
  private final RemoteCluster.Bundler bundler;
  private final TopologyJobs topologies;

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
    deployer.requireMemory(plan, true);
    try {
      StreamGraph graph =
          deployer.prepare(
              submission.conf(), bundler.jarsOf(submission, api.javaRelease()), List.of(), 0);
      requireFree(name); // The checks above take seconds.
      deployer.start(graph);
      announce(graph, plan);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void killTopologyWithOpts(String name, KillOptions options) throws TException {
    kill(named(name), options);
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

  /** Unlike Storm's, it returns only when the topology runs again. */
  @Override
  public void rebalance(String name, RebalanceOptions options) throws TException {
    Deployed old = unkilled(name);
    Map<String, Object> own = old.conf();
    try (Rebalance rebalance = new Rebalance(old.master(), old.summary())) {
      Rescaling change = rebalance.rescaling(own, options);
      Optional<Plan> plan =
          old.hasWorkerProcesses() ? Optional.of(rebalance.planAfter(change)) : Optional.empty();
      plan.ifPresent(each -> deployer.requireMemory(each, false));
      StreamGraph graph =
          deployer.prepare(
              Utils.merge(conf, own),
              rebalance.downloadJars(),
              List.of(change.toJson()),
              Slots.of(api.vertices(old.job().getJobId())));
      Optional<String> checkpoints = StateSettings.directoryIn(graph.getJobConfiguration());
      if (DurableState.isOn(own) && checkpoints.isEmpty()) {
        throw new Engine.Refusal(
            "Topology \"%s\" would lose its state, since no checkpoint directory is set now. Set %s in Flink's config.yaml."
                .formatted(name, CheckpointingOptions.CHECKPOINTS_DIRECTORY.key()));
      }
      // The wait is here and not in the job, so that an interruption loses nothing.
      old.master().deactivate(name);
      Utils.sleep(Rebalance.waitOf(own, options).toMillis());
      Retry.untilAnswered(() -> requireStillInactive(old));
      if (DurableState.isOn(own)) {
        String savepoint = new StopWithSavepoint(api, old, own).run(checkpoints.orElseThrow());
        System.err.printf(
            "landfall: The state of \"%s\" is in %s until the new job has taken it over%n",
            name, savepoint);
        graph.setSavepointRestoreSettings(
            SavepointRestoreSettings.forPath(savepoint, true, RecoveryClaimMode.CLAIM));
      }
      replace(old, graph);
      plan.ifPresent(each -> announce(graph, each));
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
    return topologies.among(api.jobs(), job -> true).stream()
        .map(Deployed::summary)
        .collect(Collectors.toCollection(ArrayList::new));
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

  private static void announce(StreamGraph graph, Plan plan) {
    System.err.printf(
        "landfall: \"%s\" runs as job %s, in %d of the cluster's slots, each with at least %d MB of managed memory%n",
        graph.getName(), graph.getJobID(), Slots.of(graph), WorkerMemory.of(plan).slotMegabytes());
    if (DurableState.isWantedBy(plan)) {
      StateSettings.directoryIn(graph.getJobConfiguration())
          .ifPresent(
              directory ->
                  System.err.printf(
                      "landfall: Its state is kept in the checkpoints under %s/%s%n",
                      directory, graph.getJobID()));
    }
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
  private void replace(Deployed old, StreamGraph graph) throws TException {
    JobID job = old.job().getJobId();
    KillOptions atOnce = new KillOptions();
    atOnce.set_wait_secs(0);
    try {
      Retry.untilAnswered(
          () -> {
            try {
              if (api.jobs().stream().anyMatch(each -> each.getJobId().equals(job))) {
                kill(old, atOnce);
              }
            } catch (NotAliveException ended) {
              // The kill has worked, though its answer was lost.
            }
            deployer.succeed(job, graph);
          });
    } catch (Engine.Unanswered e) {
      throw new Engine.Refusal(
          "Topology \"%s\" may be down. If 'landfall list' does not show it, submit it again%s. %s"
              .formatted(
                  graph.getName(),
                  Optional.ofNullable(graph.getSavepointRestoreSettings().getRestorePath())
                      .map(path -> " with --from-savepoint " + path)
                      .orElse(""),
                  e.getMessage()));
    }
  }

  /** A job whose subtasks do not run has no trees to finish, but may have suspended workers. */
  private void kill(Deployed topology, KillOptions options) throws TException {
    JobID job = topology.job().getJobId();
    if (api.vertices(job).stream()
        .anyMatch(
            vertex -> vertex.getTasksPerState().getOrDefault(ExecutionState.RUNNING, 0) > 0)) {
      topology.master().killTopologyWithOpts(topology.summary().get_name(), options);
    } else {
      Duration stopLimit = WorkerLimits.of(topology.conf()).stop();
      try {
        api.cancel(job);
      } catch (Engine.Refusal e) {
        if (!api.status(job).isGloballyTerminalState()) {
          throw e;
        }
      }
      if (topology.hasWorkerProcesses() && api.hasTaskManagers()) {
        // They stop when their slots are freed, and nothing is left to say when they are done.
        Utils.sleep(stopLimit.plusSeconds(1).toMillis());
      }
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
    return find(
            topologies.among(api.jobs(), job -> id.startsWith(job.getJobName())),
            id,
            each -> each.summary().get_id())
        .master();
  }
}
