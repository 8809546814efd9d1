package dev.landfall.cluster.internal.client;

import dev.landfall.cluster.internal.job.Call;
import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.nimbus.ThriftCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.runtime.client.JobStatusMessage;
import org.apache.flink.runtime.jobgraph.JobVertexID;
import org.apache.flink.runtime.rest.messages.job.JobDetailsInfo;
import org.apache.flink.streaming.api.graph.StreamGraphHasherV2;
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
  }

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
      JobID id = job.getJobId();
      try {
        Optional<String> operator =
            job.getJobState() == JobStatus.INITIALIZING
                ? Optional.empty()
                : controlOperators.computeIfAbsent(id, this::findControlOperator);
        if (operator.isPresent()) {
          Nimbus.Iface master = ThriftCodec.client(call -> ask(job, operator.get(), call));
          found.add(
              new Deployed(
                  job,
                  master,
                  master.getTopologySummaries().get(0),
                  operator.get().equals(Call.OPERATORS.get(0))));
        }
      } catch (Engine.Refusal | NotAliveException e) {
        if (!api.status(id).isGloballyTerminalState()) {
          throw e;
        }
      }
    }
    return found;
  }

  /** A job may end between the question where a topology runs and the question to it. */
  private byte[] ask(JobStatusMessage job, String operator, byte[] call) throws NotAliveException {
    try {
      return api.call(job.getJobId(), operator, call);
    } catch (Engine.Unanswered e) {
      if (api.status(job.getJobId()).isGloballyTerminalState()) {
        throw new WrappedNotAliveException(job.getJobName() + " is not alive");
      }
      throw e;
    }
  }

  /** A vertex has the id of its first operator. Its name, unlike that, is up to any job. */
  private Optional<String> findControlOperator(JobID job) {
    List<JobVertexID> vertices =
        api.vertices(job).stream()
            .map(JobDetailsInfo.JobVertexDetailsInfo::getJobVertexID)
            .toList();
    return Call.OPERATORS.stream()
        .filter(
            uid ->
                vertices.contains(
                    new JobVertexID(
                        StreamGraphHasherV2.generateUserSpecifiedHash(Call.sourceOf(uid)))))
        .findFirst();
  }
}
