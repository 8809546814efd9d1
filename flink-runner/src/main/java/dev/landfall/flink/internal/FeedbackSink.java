package dev.landfall.flink.internal;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.runtime.RuntimeRegistry;
import dev.landfall.internal.runtime.TopologyRuntime;
import dev.landfall.internal.transport.BatchRecord;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** The end of the feedback channel. It shares a slot with the receiver, and so finds its inbox. */
final class FeedbackSink extends ProcessFunction<BatchRecord, BatchRecord> {
  private static final long serialVersionUID = 1L;

  private final PackedPlan plan;
  private final int subtasks;
  private transient @Nullable TopologyRuntime runtime;

  FeedbackSink(PackedPlan plan, int subtasks) {
    this.plan = plan;
    this.subtasks = subtasks;
  }

  @Override
  public void open(OpenContext context) {
    TaskInfo subtask = getRuntimeContext().getTaskInfo();
    JobRequirements.requireParallelism(subtask, subtask.getTaskName(), subtasks);
    runtime = RuntimeRegistry.acquire(plan, subtask.getAttemptNumber());
  }

  @Override
  public void processElement(BatchRecord record, Context context, Collector<BatchRecord> nothing) {
    requireNonNull(runtime).inboxes().deliver(record, record.task());
  }

  @Override
  public void close() {
    if (runtime != null) {
      RuntimeRegistry.release(runtime);
    }
  }
}
