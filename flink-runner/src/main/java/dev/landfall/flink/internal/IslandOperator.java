package dev.landfall.flink.internal;

import static java.util.Objects.requireNonNull;

import dev.landfall.flink.internal.keys.KeyType;
import dev.landfall.flink.internal.seam.Intake;
import dev.landfall.flink.internal.seam.Outflow;
import dev.landfall.internal.plan.Submission;
import dev.landfall.internal.seam.Embedding;
import dev.landfall.internal.seam.Island;
import dev.landfall.internal.seam.Loners;
import dev.landfall.internal.seam.Seam;
import dev.landfall.internal.transport.Parcel;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.jspecify.annotations.Nullable;

/** One task of a spout or bolt that stands alone in a native program. */
public final class IslandOperator<I, O> extends HostingOperator<I, O> {
  private static final long serialVersionUID = 1L;

  private final Submission submission;
  private final String id;
  private @Nullable Island island;

  private IslandOperator(
      StreamOperatorParameters<O> parameters,
      Submission submission,
      String id,
      @Nullable Intake<I> intake,
      Outflow outflow) {
    super(parameters, intake, outflow);
    this.submission = submission;
    this.id = id;
  }

  /** Adds the operator for a spout. Its input brings nothing but barriers. */
  public static <O> SingleOutputStreamOperator<O> spout(
      StreamExecutionEnvironment env,
      String id,
      Embedding embedding,
      Outflow outflow,
      TypeInformation<O> type) {
    DataStream<Parcel> barriers =
        KeepAliveSource.addTo(env, null, ParcelType.INSTANCE, "start of " + id)
            .uid("__start of " + id)
            .setParallelism(1)
            .rebalance();
    return add(barriers, id, embedding.plan().submission(), null, outflow, type)
        .uid("__spout " + id);
  }

  public static <I, O> SingleOutputStreamOperator<O> bolt(
      DataStream<I> input,
      String id,
      Embedding embedding,
      Intake<I> intake,
      Outflow outflow,
      TypeInformation<O> type) {
    SingleOutputStreamOperator<O> operator =
        add(input, id, embedding.plan().submission(), intake, outflow, type);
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
      @Nullable Intake<I> intake,
      Outflow outflow,
      TypeInformation<O> type) {
    SingleOutputStreamOperator<O> operator =
        input.transform(
            id,
            type,
            new OperatorFactory<I, O>(
                IslandOperator.class,
                parameters -> new IslandOperator<>(parameters, submission, id, intake, outflow)));
    int maxTasks = Loners.maxTasks(submission, id);
    return operator.getParallelism() > maxTasks ? operator.setParallelism(maxTasks) : operator;
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The mail throws the failure.
  Seam startExecutors() {
    TaskInfo subtask = getRuntimeContext().getTaskInfo();
    island =
        Island.ofTask(
            submission, id, subtask.getIndexOfThisSubtask(), subtask.getNumberOfParallelSubtasks());
    island.supervision().failure().thenRun(this::postMail);
    return island.seam();
  }

  @Override
  void ship() {
    requireNonNull(island).supervision().throwIfFailed();
  }

  @Override
  void awaitEnd() throws InterruptedException {
    requireNonNull(island).finish(this::pump);
  }

  @Override
  public void close() throws Exception {
    if (island != null) {
      island.close();
    }
    super.close();
  }
}
