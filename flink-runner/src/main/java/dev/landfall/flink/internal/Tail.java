package dev.landfall.flink.internal;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.executor.Host;
import dev.landfall.internal.executor.Hosts;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.transport.Parcel;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** The end of the back channel. It shares a slot with the receiver, and so finds its inbox. */
final class Tail extends ProcessFunction<Parcel, Parcel> {
  private static final long serialVersionUID = 1L;

  private final PackedPlan plan;
  private final int subtasks;
  private transient @Nullable Host host;

  Tail(PackedPlan plan, int subtasks) {
    this.plan = plan;
    this.subtasks = subtasks;
  }

  @Override
  public void open(OpenContext context) {
    TaskInfo subtask = getRuntimeContext().getTaskInfo();
    JobRequirements.requireParallelism(subtask, subtask.getTaskName(), subtasks);
    host = Hosts.acquire(plan, subtask.getAttemptNumber());
  }

  @Override
  public void processElement(Parcel parcel, Context context, Collector<Parcel> nothing) {
    requireNonNull(host).exchange().deliver(parcel, parcel.task());
  }

  @Override
  public void close() {
    if (host != null) {
      Hosts.release(host);
    }
  }
}
