package dev.landfall.cluster.internal.client;

import dev.landfall.cluster.internal.job.ClusterCalls;
import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.nimbus.ThriftCodec;
import dev.landfall.internal.nimbus.Unsupported;
import java.util.Map;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.storm.thrift.TException;

/** Answers a task's calls from within a TaskManager, through the cluster's REST API. */
public final class RestClusterCalls implements ClusterCalls {
  @Override
  public byte[] answer(Configuration settings, JobID caller, Map<String, Object> conf, byte[] call)
      throws TException {
    // A TaskManager's rest.address is often localhost, but it must know the JobManager's host.
    Configuration own = new Configuration(settings);
    settings
        .getOptional(JobManagerOptions.ADDRESS)
        .ifPresent(host -> own.set(RestOptions.ADDRESS, host));
    try (RestApi api = new RestApi(own)) {
      if (api.jobs().stream().noneMatch(job -> job.getJobId().equals(caller))) {
        throw new Engine.Refusal(
            "The REST API that this TaskManager's settings name is another cluster's. Correct its rest.port.");
      }
      return ThriftCodec.answer(
          new ClusterNimbus(
              api,
              own,
              conf,
              (submission, java) -> {
                throw new Unsupported(
                    "a submit from a task", "Submit the topology with 'landfall jar'.");
              }),
          call);
    }
  }
}
