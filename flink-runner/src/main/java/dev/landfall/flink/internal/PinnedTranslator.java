package dev.landfall.flink.internal;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.plan.Edge;
import dev.landfall.internal.plan.ExecutorSpec;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.transport.BatchRecord;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.OutputTag;

/**
 * Builds the job that keeps each worker in one slot, and so in one JVM: an operator per executor,
 * and a slot sharing group per worker. As on Storm, tuples within a worker go from queue to queue,
 * and only those between workers take an edge.
 */
public final class PinnedTranslator {
  /** Each takes about five of Flink's network buffers. */
  private static final int MAX_EDGES = 1000;

  private final Plan plan;
  private final PackedPlan packed;
  private final SingleOutputStreamOperator<BatchRecord> start;
  private final Map<ExecutorSpec, SingleOutputStreamOperator<BatchRecord>> operators =
      new LinkedHashMap<>();
  private int edges;

  private PinnedTranslator(Plan plan, PackedPlan packed, StreamExecutionEnvironment env) {
    this.plan = plan;
    this.packed = packed;
    // All spouts share one source, so that Flink restarts the whole job together.
    start =
        place(
            KeepAliveSource.addTo(env, packed, BatchRecordType.INSTANCE, "start"),
            plan.busyWorkers().get(0),
            "__start");
  }

  public static void translate(Plan plan, PackedPlan packed, StreamExecutionEnvironment env) {
    PinnedTranslator translator = new PinnedTranslator(plan, packed, env);
    plan.components().forEach(component -> component.executors().forEach(translator::addExecutor));
    plan.busyWorkers().forEach(translator::addFeedbackSink);
  }

  /** Returns the name of a worker's slot sharing group. */
  public static String slotOf(int worker) {
    return "worker " + worker;
  }

  private void addExecutor(ExecutorSpec executor) {
    List<DataStream<BatchRecord>> inputs = new ArrayList<>();
    for (Edge edge : plan.forwardEdgesInto(plan.component(executor.component()))) {
      List<ExecutorSpec> senders = plan.component(edge.from()).executors();
      List<ExecutorSpec> remote =
          senders.stream().filter(sender -> sender.worker() != executor.worker()).toList();
      remote.forEach(sender -> inputs.add(outputOf(sender, SideOutputs.toExecutor(executor))));
      if (remote.isEmpty()) {
        inputs.add(outputOf(senders.get(executor.index() % senders.size()), SideOutputs.control()));
      }
    }
    PackedPlan run = packed;
    SingleOutputStreamOperator<BatchRecord> operator =
        unite(inputs.isEmpty() ? List.of(start) : inputs)
            .transform(
                executor.component() + " " + executor.tasks(),
                BatchRecordType.INSTANCE,
                new OperatorFactory<BatchRecord, BatchRecord>(
                    ExecutorOperator.class,
                    parameters ->
                        new ExecutorOperator<>(
                            parameters, run, new SubtaskWiring.ByExecutor(executor), null, null)))
            .setBufferTimeout(0);
    operators.put(executor, place(operator, executor.worker(), "executor " + executor.id()));
  }

  private void addFeedbackSink(int worker) {
    List<DataStream<BatchRecord>> inputs =
        operators.keySet().stream()
            .filter(sender -> sender.worker() != worker)
            .filter(
                sender ->
                    plan.feedbackReceivers(plan.component(sender.component())).stream()
                        .flatMap(receiver -> receiver.executors().stream())
                        .anyMatch(receiver -> receiver.worker() == worker))
            .map(sender -> outputOf(sender, SideOutputs.feedbackToWorker(worker)))
            .toList();
    if (!inputs.isEmpty()) {
      String name = "back to " + slotOf(worker);
      place(
          unite(inputs).process(new FeedbackSink(packed, 1), BatchRecordType.INSTANCE).name(name),
          worker,
          "__" + name);
    }
  }

  /** A global edge is never chained, so each operator keeps its own back pressure. */
  private DataStream<BatchRecord> unite(List<DataStream<BatchRecord>> inputs) {
    edges += inputs.size();
    if (edges > MAX_EDGES) {
      throw new IllegalArgumentException(
          "Topology \"%s\" needs more than %,d edges between its executors in the pinned layout. Give it fewer executors, or set landfall.layout to spread."
              .formatted(plan.submission().name(), MAX_EDGES));
    }
    return inputs.stream().map(DataStream::global).reduce(JobTranslator::union).orElseThrow();
  }

  private DataStream<BatchRecord> outputOf(ExecutorSpec sender, OutputTag<BatchRecord> tag) {
    return requireNonNull(operators.get(sender)).getSideOutput(tag);
  }

  private SingleOutputStreamOperator<BatchRecord> place(
      SingleOutputStreamOperator<BatchRecord> operator, int worker, String role) {
    return operator
        .setParallelism(1)
        .setMaxParallelism(1)
        .slotSharingGroup(slotOf(worker))
        .uid(plan.submission().name() + "/" + role);
  }
}
