package dev.landfall.cluster.internal.client;

import static java.util.stream.Collectors.toSet;

import dev.landfall.cluster.internal.job.Call;
import dev.landfall.internal.health.Health;
import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.link.Daemons;
import dev.landfall.internal.nimbus.ThriftCodec;
import dev.landfall.internal.remote.OperatorUids;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.runtime.client.JobStatusMessage;
import org.apache.flink.runtime.jobgraph.JobVertexID;
import org.apache.flink.runtime.rest.messages.job.JobDetailsInfo;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Utils;
import org.apache.storm.utils.WrappedNotAliveException;

/**
 * Finds the jobs of a cluster that are topologies, and reaches the topology master in each. Thread
 * safe.
 */
final class TopologyJobs {
  /** A job of version 1 runs its tasks within the TaskManagers, also after a rebalance. */
  record Deployed(
      JobStatusMessage job,
      Nimbus.Iface master,
      TopologySummary summary,
      boolean hasWorkerProcesses) {
    Map<String, Object> conf() throws TException {
      return Utils.parseJson(master.getTopologyConf(summary.get_id()));
    }

    /**
     * Whether its master has health, log levels and credentials. That of an earlier release refuses
     * those calls.
     */
    boolean tellsHealth() {
      return Health.in(summary).condition() != Health.Condition.UNKNOWN;
    }
  }

  private static final Duration LIMIT_OF_A_LIST = Duration.ofSeconds(15);

  private final RestApi api;

  /** The uid of each job's control operator, if it has one. */
  private final Map<JobID, Optional<String>> controlOperators = new ConcurrentHashMap<>();

  TopologyJobs(RestApi api) {
    this.api = api;
  }

  /** Leaves out other jobs, and those that are starting or have ended. */
  List<Deployed> among(List<JobStatusMessage> jobs, Predicate<JobStatusMessage> wanted)
      throws TException {
    List<Deployed> found = new ArrayList<>();
    for (JobStatusMessage job : jobs.stream().filter(wanted).toList()) {
      find(job, RestApi.LIMIT).ifPresent(found::add);
    }
    return found;
  }

  /**
   * Asks all jobs at once and briefly, so that a sick one neither hides nor holds up the others.
   */
  List<TopologySummary> summaries() {
    List<JobStatusMessage> jobs = api.jobs();
    controlOperators
        .keySet()
        .retainAll(jobs.stream().map(JobStatusMessage::getJobId).collect(toSet()));
    return jobs.stream()
        .map(
            job ->
                CompletableFuture.supplyAsync(
                    () -> summaryOf(job), work -> Daemons.start("list", work)))
        .toList()
        .stream()
        .flatMap(summary -> summary.join().stream())
        .collect(Collectors.toCollection(ArrayList::new));
  }

  /** It needs no answer of the job's. */
  boolean mayBeTopology(JobStatusMessage job) {
    return job.getJobState() == JobStatus.INITIALIZING || controlOperatorOf(job).isPresent();
  }

  private Optional<TopologySummary> summaryOf(JobStatusMessage job) {
    // Such a job has no graph to show yet. To leave it out would say that a recovering topology is
    // gone.
    if (job.getJobState() == JobStatus.INITIALIZING) {
      return Optional.of(withoutMaster(job));
    }
    try {
      return find(job, LIMIT_OF_A_LIST).map(Deployed::summary);
    } catch (TException | RuntimeException e) {
      return Optional.of(withoutMaster(job));
    }
  }

  private static TopologySummary withoutMaster(JobStatusMessage job) {
    long millis = Math.max(0, System.currentTimeMillis() - job.getStartTime());
    TopologySummary silent =
        new TopologySummary(
            job.getJobId().toString(),
            job.getJobName(),
            0,
            0,
            0,
            (int) TimeUnit.MILLISECONDS.toSeconds(millis),
            "UNKNOWN");
    silent.set_sched_status(new Health(Health.Condition.UNREACHABLE, 0, 0, 0, true).text());
    return silent;
  }

  private Optional<Deployed> find(JobStatusMessage job, Duration limit) throws TException {
    try {
      Optional<String> operator = controlOperatorOf(job);
      if (operator.isEmpty()) {
        return Optional.empty();
      }
      Nimbus.Iface master = ThriftCodec.client(call -> ask(job, operator.get(), call, limit));
      return Optional.of(
          new Deployed(
              job,
              master,
              master.getTopologySummaries().get(0),
              operator.get().equals(Call.OPERATORS.get(0))));
    } catch (Engine.Refusal | NotAliveException e) {
      if (api.status(job.getJobId()).isGloballyTerminalState()) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /** A job may end between the question where a topology runs and the question to it. */
  private byte[] ask(JobStatusMessage job, String operator, byte[] call, Duration limit)
      throws NotAliveException {
    try {
      return api.call(job.getJobId(), operator, call, limit);
    } catch (Engine.Unanswered e) {
      if (api.status(job.getJobId()).isGloballyTerminalState()) {
        throw new WrappedNotAliveException(job.getJobName() + " is not alive");
      }
      throw e;
    }
  }

  private Optional<String> controlOperatorOf(JobStatusMessage job) {
    if (job.getJobState() == JobStatus.INITIALIZING) {
      return Optional.empty();
    }
    // Not within computeIfAbsent, where a request that hangs would hold up other jobs.
    return Optional.ofNullable(controlOperators.get(job.getJobId()))
        .orElseGet(() -> findControlOperator(job.getJobId()));
  }

  /** A vertex has the id of its first operator. Its name, unlike that, is up to any job. */
  private Optional<String> findControlOperator(JobID job) {
    List<JobVertexID> vertices =
        api.vertices(job).stream()
            .map(JobDetailsInfo.JobVertexDetailsInfo::getJobVertexID)
            .toList();
    Optional<String> operator =
        Call.OPERATORS.stream()
            .filter(
                uid -> vertices.contains(new JobVertexID(OperatorUids.hash(Call.sourceOf(uid)))))
            .findFirst();
    // Flink may answer from its cache, with the empty graph of a job that was initializing.
    if (!vertices.isEmpty()) {
      controlOperators.put(job, operator);
    }
    return operator;
  }
}
