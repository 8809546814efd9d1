package dev.landfall.cluster.internal.client;

import dev.landfall.cluster.internal.client.TopologyJobs.Deployed;
import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.link.WorkerLimits;
import java.time.Duration;
import java.util.Map;
import org.apache.flink.api.common.JobID;
import org.apache.flink.runtime.client.JobStatusMessage;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Time;
import org.apache.storm.utils.Utils;

/** Ends a topology's job: through its master where that can work, and else by Flink's cancel. */
final class JobKiller {
  private final RestApi api;

  JobKiller(RestApi api) {
    this.api = api;
  }

  /** A job whose subtasks do not run has no trees to finish, but may have suspended workers. */
  void kill(Deployed topology, KillOptions options) throws TException {
    JobID job = topology.job().getJobId();
    if (api.vertices(job).stream()
        .anyMatch(
            vertex -> vertex.getTasksPerState().getOrDefault(ExecutionState.RUNNING, 0) > 0)) {
      topology.master().killTopologyWithOpts(topology.summary().get_name(), options);
    } else {
      cancel(
          job,
          topology.hasWorkerProcesses() ? WorkerLimits.of(topology.conf()).stop() : Duration.ZERO);
    }
  }

  /** For a job whose master does not answer. */
  void cancel(JobStatusMessage job, Map<String, Object> clusterConf) {
    System.err.printf(
        "landfall: \"%s\" does not answer, so its job is cancelled, and pending trees do not finish%n",
        job.getJobName());
    cancel(job.getJobId(), WorkerLimits.of(clusterConf).stop());
    long start = Time.currentTimeMillis();
    while (!api.status(job.getJobId()).isGloballyTerminalState()) {
      if (Time.deltaMs(start) > RestApi.LIMIT.toMillis()) {
        throw new Engine.Refusal(
            "Flink has taken the cancel of \"%s\", but the job does not end. See the JobManager's log."
                .formatted(job.getJobName()));
      }
      Utils.sleep(200);
    }
  }

  private void cancel(JobID job, Duration stopLimit) {
    try {
      api.cancel(job);
    } catch (Engine.Refusal e) {
      if (!api.status(job).isGloballyTerminalState()) {
        throw e;
      }
    }
    if (!stopLimit.isZero() && api.hasTaskManagers()) {
      // The workers stop when their slots are freed, and nothing is left to say when they are done.
      Utils.sleep(stopLimit.plusSeconds(1).toMillis());
    }
  }
}
