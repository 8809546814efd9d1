package dev.landfall.cluster.internal.client;

import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.WorkerMemory;
import dev.landfall.internal.remote.RemoteCluster;
import dev.landfall.internal.state.Restore;
import dev.landfall.internal.state.SavepointException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.runtime.client.JobStatusMessage;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.storm.utils.Utils;

/** Starts jobs on a cluster, once it has checked that they can run there. */
final class Deployer {
  /**
   * Flink reads these where a job is built, so the cluster's own would not reach the job. Its
   * restart strategy is left out: one lost TaskManager takes dozens of attempts.
   */
  private static final List<String> JOB_SETTINGS =
      List.of("execution.checkpointing.", "state.checkpoints.dir");

  /** Where the job keeps its status, and who may rescale it, is not up to the client. */
  private static final List<String> CLUSTER_SETTINGS =
      List.of("high-availability", "scheduler-mode", "job.autoscaler.");

  private static final Duration POLL = Duration.ofMillis(100);

  /** The slots of a job that has just ended take a moment to show as free. */
  private static final int SLOT_POLLS = 20;

  private final RestApi api;
  private final Configuration settings;

  Deployer(RestApi api, Configuration settings) {
    this.api = api;
    this.settings = settings;
  }

  /** Returns the job, if the cluster has room for it with {@code ownSlots} more. */
  PreparedJob prepare(
      Map<String, Object> conf, List<Path> jars, List<String> arguments, int ownSlots) {
    api.requireSameRelease();
    Map<String, String> clusters = api.settings();
    PreparedJob job = JobGraphs.build(jars, jobSettings(clusters), arguments);
    StreamGraph graph = job.graph;
    if ("adaptive".equalsIgnoreCase(clusters.get(JobManagerOptions.SCHEDULER.key()))
        && hasParallelOperator(graph)) {
      requireSlots(
          graph,
          ownSlots,
          "Its adaptive scheduler would start the job with fewer, but a topology's tasks are fixed to their subtasks. Add TaskManagers first, or use Flink's default scheduler.");
    } else if (!Boolean.TRUE.equals(conf.get(RemoteCluster.SKIP_CHECKS))
        && !startsTaskManagers(clusters)) {
      requireSlots(
          graph,
          ownSlots,
          "Add TaskManagers, or use fewer workers. If TaskManagers are about to come, add -c "
              + RemoteCluster.SKIP_CHECKS
              + "=true.");
    }
    return job;
  }

  /** Returns the settings with which the cluster's jobs are built. */
  Configuration jobSettings() {
    return jobSettings(api.settings());
  }

  private Configuration jobSettings(Map<String, String> clusters) {
    Configuration all = only(JOB_SETTINGS, clusters);
    all.addAll(settings);
    all.addAll(only(CLUSTER_SETTINGS, clusters));
    return all;
  }

  /**
   * Flink's own deployments on Kubernetes and YARN have no free slots until a job asks for them.
   */
  private static boolean startsTaskManagers(Map<String, String> clusters) {
    return clusters
            .getOrDefault(DeploymentOptions.TARGET.key(), "")
            .matches("(?i)(kubernetes|yarn)-.*")
        || clusters.containsKey("kubernetes.internal.jobmanager.entrypoint.class");
  }

  /** Refuses a topology whose workers could land in slots that are too small for them. */
  void requireMemory(Plan plan, boolean takesOnlyFreeSlots) {
    int needed = WorkerMemory.of(plan).slotMegabytes();
    OptionalLong smallest =
        api.taskManagers().stream()
            .filter(each -> !takesOnlyFreeSlots || each.freeSlots() > 0)
            .mapToLong(RestApi.TaskManager::slotMegabytes)
            .min();
    if (smallest.isPresent()
        && smallest.getAsLong() < needed
        && !Boolean.TRUE.equals(plan.submission().conf().get(RemoteCluster.SKIP_CHECKS))) {
      throw new Engine.Refusal(
          "Topology \"%s\" needs %d MB of managed memory in each slot, but the cluster has slots with %d MB. Raise %s to %2$d MB for each slot of a TaskManager, or give the workers a smaller heap. If the machines have the memory anyway, add -c %s=true."
              .formatted(
                  plan.submission().name(),
                  needed,
                  smallest.getAsLong(),
                  WorkerMemory.FLINK_SETTING,
                  RemoteCluster.SKIP_CHECKS));
    }
  }

  /** Has the jobs that are prepared from now on start with that state. */
  void startFrom(Restore restore) {
    settings
        .set(StateRecoveryOptions.SAVEPOINT_PATH, restore.path())
        .set(StateRecoveryOptions.SAVEPOINT_IGNORE_UNCLAIMED_STATE, restore.mayDropState());
  }

  private static Configuration only(List<String> prefixes, Map<String, String> settings) {
    Map<String, String> chosen = new HashMap<>(settings);
    chosen.keySet().removeIf(key -> prefixes.stream().noneMatch(key::startsWith));
    return Configuration.fromMap(chosen);
  }

  /** Returns when the job takes calls. */
  void start(PreparedJob job) {
    api.submit(job);
    awaitStart(job);
  }

  /** Starts the job when {@code killed} has ended. It is safe to repeat. */
  void succeed(JobID killed, PreparedJob job) {
    List<JobID> jobs = jobIds();
    while (jobs.contains(killed)) {
      Utils.sleep(POLL.toMillis());
      jobs = jobIds();
    }
    if (!jobs.contains(job.id)) {
      api.submit(job);
    }
    awaitStart(job);
  }

  private List<JobID> jobIds() {
    return api.jobs().stream().map(JobStatusMessage::getJobId).toList();
  }

  private void awaitStart(PreparedJob job) {
    JobStatus status = api.status(job.id);
    while (status == JobStatus.INITIALIZING) {
      Utils.sleep(POLL.toMillis());
      status = api.status(job.id);
    }
    if (status.isGloballyTerminalState()) {
      String failure =
          api.failure(job.id)
              .map(error -> RestApi.rootMessage(new Throwable(error.get_error())))
              .orElse(status.name());
      String ofSavepoint = SavepointException.class.getName() + ": ";
      throw new Engine.Refusal(
          failure.startsWith(ofSavepoint)
              ? failure.substring(ofSavepoint.length())
              : "The job of \"%s\" has ended at once (%s). See the JobManager's log."
                  .formatted(job.name(), failure));
    }
  }

  private static boolean hasParallelOperator(StreamGraph graph) {
    return graph.getStreamNodes().stream().anyMatch(node -> node.getParallelism() > 1);
  }

  private void requireSlots(StreamGraph graph, int ownSlots, String remedy) {
    int needed = Slots.of(graph);
    for (int polls = 0; ; polls++) {
      int free = api.freeSlots() + ownSlots;
      if (free >= needed) {
        return;
      }
      if (polls == SLOT_POLLS) {
        throw new Engine.Refusal(
            "Topology \"%s\" needs %d slots, but the cluster has %d free. %s"
                .formatted(graph.getJobName(), needed, free, remedy));
      }
      Utils.sleep(POLL.toMillis());
    }
  }
}
