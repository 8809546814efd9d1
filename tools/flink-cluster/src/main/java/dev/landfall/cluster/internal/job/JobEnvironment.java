package dev.landfall.cluster.internal.job;

import static org.apache.flink.configuration.PipelineOptionsInternal.PIPELINE_FIXED_JOB_ID;

import dev.landfall.flink.internal.savepoint.StateFormat;
import dev.landfall.internal.remote.FlinkRelease;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;

/** Where either runner builds the job, which then goes to the environment of Flink's caller. */
final class JobEnvironment extends StreamExecutionEnvironment {
  private final StreamExecutionEnvironment caller;
  private final FlinkRelease flink;

  JobEnvironment(StreamExecutionEnvironment caller, FlinkRelease flink) {
    super(
        Configuration.fromMap(caller.getConfiguration().toMap()),
        JobEnvironment.class.getClassLoader());
    this.caller = caller;
    this.flink = flink;
    // See getStreamGraph. Some of Flink's executors read this from the caller, and some from the
    // graph.
    Configuration leavesState =
        new Configuration().set(StateRecoveryOptions.SAVEPOINT_IGNORE_UNCLAIMED_STATE, true);
    caller.configure(leavesState);
    configuration.addAll(leavesState);
  }

  /** Beam asks Flink for an environment, and must get the one that has the control operator. */
  void makeCurrent() {
    initializeContextEnvironment(beamsOwnSettings -> this);
  }

  /**
   * Only the state of the control operator and of Storm means anything to another run. The other
   * operators get uids of this run's own, so that no savepoint gives them an earlier run's sources
   * or parallelism.
   */
  @Override
  public StreamGraph getStreamGraph(boolean clearsTransformations) {
    String run = UUID.randomUUID().toString();
    String control = Call.OPERATORS.get(0);
    Set<Transformation<?>> seen = new HashSet<>();
    for (Deque<Transformation<?>> open = new ArrayDeque<>(getTransformations());
        !open.isEmpty(); ) {
      Transformation<?> next = open.remove();
      if (seen.add(next)) {
        open.addAll(next.getInputs());
        if (next.getUid() != null
            && !List.of(control, Call.sourceOf(control), StateFormat.UID).contains(next.getUid())) {
          next.setUid(run + "/" + next.getUid());
        }
      }
    }
    return super.getStreamGraph(clearsTransformations);
  }

  /** Flink 2.3 wants a fixed id on the graph too, where earlier ones copy it from the settings. */
  @Override
  public JobClient executeAsync(StreamGraph graph) throws Exception {
    if (!flink.isFlink1()) {
      configuration
          .getOptional(PIPELINE_FIXED_JOB_ID)
          .map(JobID::fromHexString)
          .ifPresent(graph::setJobId);
    }
    return caller.executeAsync(graph);
  }
}
