package dev.landfall.flink.internal;

import dev.landfall.internal.link.LinkId;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.plan.Plan;
import java.util.List;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * The feedback channel of a cluster job, on either engine. A job has no cycles, so acks and the
 * tuples of feedback edges leave each worker at a source, and go by one edge to a sink.
 */
public final class ClusterFeedback {
  private ClusterFeedback() {}

  /** Adds nothing if the workers have no feedback for each other. */
  public static void addTo(StreamExecutionEnvironment env, Plan plan, PackedPlan packed) {
    LinkId input = LinkId.into(LinkId.FEEDBACK);
    if (!LinkId.allOf(plan).contains(input)) {
      return;
    }
    int workers = plan.workerCount();
    KeepAliveSource.addTo(env, packed, BatchRecordType.INSTANCE, "start of feedback")
        .setParallelism(workers)
        .setMaxParallelism(workers)
        .uid("__start of feedback")
        .transform(
            "feedback",
            BatchRecordType.INSTANCE,
            LinkOperator.factory(packed, List.of(LinkId.outOf(LinkId.FEEDBACK))))
        .setParallelism(workers)
        .setMaxParallelism(workers)
        .uid("__feedback")
        .setBufferTimeout(0)
        .partitionCustom(new SubtaskPartitioner(), new ReceivingSubtask.OfWorker(packed, input))
        .transform(
            "feedback sink", BatchRecordType.INSTANCE, LinkOperator.factory(packed, List.of(input)))
        .setParallelism(workers)
        .setMaxParallelism(workers)
        .uid("__feedback sink");
  }
}
