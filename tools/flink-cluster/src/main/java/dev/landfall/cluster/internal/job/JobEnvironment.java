package dev.landfall.cluster.internal.job;

import static org.apache.flink.configuration.PipelineOptionsInternal.PIPELINE_FIXED_JOB_ID;

import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;

/** Where either runner builds the job, which then goes to the environment of Flink's caller. */
final class JobEnvironment extends StreamExecutionEnvironment {
  private final StreamExecutionEnvironment caller;

  JobEnvironment(StreamExecutionEnvironment caller) {
    super(
        Configuration.fromMap(caller.getConfiguration().toMap()),
        JobEnvironment.class.getClassLoader());
    this.caller = caller;
  }

  /** Beam asks Flink for an environment, and must get the one that has the control operator. */
  void makeCurrent() {
    initializeContextEnvironment(beamsOwnSettings -> this);
  }

  /** Flink 2.3 wants a fixed id on the graph too, where earlier ones copy it from the settings. */
  @Override
  public JobClient executeAsync(StreamGraph graph) throws Exception {
    configuration
        .getOptional(PIPELINE_FIXED_JOB_ID)
        .map(JobID::fromHexString)
        .ifPresent(graph::setJobId);
    return caller.executeAsync(graph);
  }
}
