package dev.landfall.flink.internal;

import static java.util.Objects.requireNonNull;

import dev.landfall.flink.internal.embedding.InputState;
import dev.landfall.flink.internal.embedding.OutputEmitter;
import dev.landfall.internal.embedding.NativeBridge;
import dev.landfall.internal.embedding.NativeInput;
import dev.landfall.internal.executor.Executor;
import dev.landfall.internal.plan.ExecutorSpec;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.runtime.RuntimeRegistry;
import dev.landfall.internal.runtime.TopologyRuntime;
import dev.landfall.internal.transport.BatchRecord;
import dev.landfall.internal.transport.FeedbackChannel;
import dev.landfall.internal.transport.FeedbackQueue;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/**
 * One subtask of a component whose executors run in the engine's JVM. It feeds one of them and
 * carries its batch records onward. Its input is batch records, or for an input spout the native
 * records.
 */
final class ExecutorOperator<I> extends HostingOperator<I, BatchRecord> {
  private static final long serialVersionUID = 1L;

  private final PackedPlan packed;
  private final String component;

  /** The side outputs, by edge for forward edges and by receiving task for feedback. */
  private final Map<Integer, OutputTag<BatchRecord>> forwardOutputs = new HashMap<>();

  private final Map<Integer, OutputTag<BatchRecord>> feedbackOutputs = new HashMap<>();
  private final FeedbackQueue feedback = new FeedbackQueue();

  private @Nullable TopologyRuntime runtime;
  private @Nullable Executor executor;

  ExecutorOperator(
      StreamOperatorParameters<BatchRecord> parameters,
      PackedPlan packed,
      String component,
      @Nullable InputState<I> inputState,
      @Nullable OutputEmitter emitter) {
    super(parameters, inputState, emitter);
    this.packed = packed;
    this.component = component;
  }

  @Override
  NativeBridge startExecutors() {
    // A program may change its environment after it has added the topology.
    JobRequirements.requireAlignedCheckpoints(jobSettings());
    TaskInfo subtask = getRuntimeContext().getTaskInfo();
    runtime = RuntimeRegistry.acquire(packed, subtask.getAttemptNumber());
    Plan plan = runtime.plan();

    NativeBridge bridge = new NativeBridge(plan);
    List<ExecutorSpec> executors = plan.component(component).executors();
    JobRequirements.requireParallelism(subtask, component, executors.size());
    executor =
        runtime.executor(
            executors.get(subtask.getIndexOfThisSubtask()),
            new Feedback(),
            bridge.asExecutorData());
    executor.onReady(this::postMail);
    return bridge;
  }

  @Override
  protected void process(I input) throws InterruptedException {
    Executor running = requireNonNull(executor);
    if (!(input instanceof BatchRecord record)) {
      super.process(input);
    } else if (record.task() != BatchRecord.EVERY_TASK) {
      running.receive(record, record.task(), this::emitOutput);
    } else {
      for (int task : running.spec().tasks()) {
        running.receive(record, task, this::emitOutput);
      }
    }
  }

  /** Feedback goes first, as the outbox has sealed it first. */
  @Override
  void ship() {
    Plan plan = requireNonNull(runtime).plan();
    feedback.drainTo(
        record ->
            emit(
                feedbackOutputs.computeIfAbsent(
                    record.task(), task -> SideOutputs.feedback(plan.executorOf(task).component())),
                record));
    requireNonNull(executor)
        .ship(
            record ->
                emit(
                    forwardOutputs.computeIfAbsent(
                        record.edge(), edge -> SideOutputs.forward(plan.edges().get(edge))),
                    record));
  }

  @Override
  void awaitEnd() throws InterruptedException {
    Plan plan = requireNonNull(runtime).plan();

    // A spout's input ends only when the job is being stopped, and it would never be idle.
    if (!NativeInput.isOwnSpout(plan, plan.component(component))) {
      bridge().awaitEnd(requireNonNull(executor)::isCaughtUp, this::emitOutput);
    }
  }

  @Override
  public void close() throws Exception {
    if (runtime != null) {
      RuntimeRegistry.release(runtime);
    }
    super.close();
  }

  private final class Feedback implements FeedbackChannel {
    @Override
    public void send(BatchRecord record) {
      feedback.add(record);
      postMail();
    }

    @Override
    public boolean isFull() {
      return feedback.isFull();
    }
  }
}
