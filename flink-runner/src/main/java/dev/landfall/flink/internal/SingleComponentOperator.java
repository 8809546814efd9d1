package dev.landfall.flink.internal;

import static java.util.Objects.requireNonNull;

import dev.landfall.flink.internal.embedding.InputState;
import dev.landfall.flink.internal.embedding.OutputEmitter;
import dev.landfall.flink.internal.flinkapi.FlinkInternals;
import dev.landfall.flink.internal.keys.KeyType;
import dev.landfall.internal.embedding.Embedding;
import dev.landfall.internal.embedding.InProcessTopology;
import dev.landfall.internal.embedding.NativeBridge;
import dev.landfall.internal.embedding.SingleComponentTopology;
import dev.landfall.internal.plan.Submission;
import dev.landfall.internal.transport.BatchRecord;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.jspecify.annotations.Nullable;

/** One task of a spout or bolt that stands alone in a native program. */
public final class SingleComponentOperator<I, O> extends HostingOperator<I, O> {
  private static final long serialVersionUID = 1L;

  private final Submission submission;
  private final String id;
  private @Nullable InProcessTopology topology;

  private SingleComponentOperator(
      StreamOperatorParameters<O> parameters,
      Submission submission,
      String id,
      @Nullable InputState<I> inputState,
      OutputEmitter emitter) {
    super(parameters, inputState, emitter);
    this.submission = submission;
    this.id = id;
  }

  /** Adds the operator for a spout. Its input brings nothing but barriers. */
  public static <O> SingleOutputStreamOperator<O> spout(
      StreamExecutionEnvironment env,
      String id,
      Embedding embedding,
      OutputEmitter emitter,
      TypeInformation<O> type) {
    DataStream<BatchRecord> barriers =
        KeepAliveSource.addTo(env, null, BatchRecordType.INSTANCE, "start of " + id)
            .uid("__start of " + id)
            .setParallelism(1)
            .rebalance();
    return add(barriers, id, embedding.plan().submission(), null, emitter, type)
        .uid("__spout " + id);
  }

  public static <I, O> SingleOutputStreamOperator<O> bolt(
      DataStream<I> input,
      String id,
      Embedding embedding,
      InputState<I> inputState,
      OutputEmitter emitter,
      TypeInformation<O> type) {
    SingleOutputStreamOperator<O> operator =
        add(input, id, embedding.plan().submission(), inputState, emitter, type);
    if (input instanceof KeyedStream<I, ?> keyed && keyed.getKeyType() instanceof KeyType key) {
      operator.setParallelism(key.placement().tasks());
    } else if (FlinkInternals.isForward(input)) {
      operator.setParallelism(input.getParallelism());
    }
    return operator;
  }

  private static <I, O> SingleOutputStreamOperator<O> add(
      DataStream<I> input,
      String id,
      Submission submission,
      @Nullable InputState<I> inputState,
      OutputEmitter emitter,
      TypeInformation<O> type) {
    SingleOutputStreamOperator<O> operator =
        input.transform(
            id,
            type,
            new OperatorFactory<I, O>(
                SingleComponentOperator.class,
                parameters ->
                    new SingleComponentOperator<>(
                        parameters, submission, id, inputState, emitter)));
    int maxTasks = SingleComponentTopology.maxTasks(submission, id);
    return operator.getParallelism() > maxTasks ? operator.setParallelism(maxTasks) : operator;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The mailbox action throws the failure.
  NativeBridge startExecutors() {
    TaskInfo subtask = getRuntimeContext().getTaskInfo();
    topology =
        InProcessTopology.ofTask(
            submission, id, subtask.getIndexOfThisSubtask(), subtask.getNumberOfParallelSubtasks());
    topology.state().failure().thenRun(this::postMail);
    return topology.bridge();
  }

  @Override
  void ship() {
    requireNonNull(topology).state().throwIfFailed();
  }

  @Override
  void awaitEnd() throws InterruptedException {
    requireNonNull(topology).finish(this::emitOutput);
  }

  @Override
  public void close() throws Exception {
    if (topology != null) {
      topology.close();
    }
    super.close();
  }
}
