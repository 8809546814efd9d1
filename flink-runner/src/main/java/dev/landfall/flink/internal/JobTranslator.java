package dev.landfall.flink.internal;

import static java.util.Objects.requireNonNull;

import dev.landfall.flink.internal.embedding.InputState;
import dev.landfall.flink.internal.embedding.OutputEmitter;
import dev.landfall.flink.internal.flinkapi.FlinkInternals;
import dev.landfall.internal.link.LinkId;
import dev.landfall.internal.plan.Component;
import dev.landfall.internal.plan.Edge;
import dev.landfall.internal.plan.Locality;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.RunMode;
import dev.landfall.internal.routing.Grouping;
import dev.landfall.internal.transport.BatchRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/**
 * Builds a plan's job: an operator per component, and an edge per pair of connected components. An
 * operator has a subtask per executor, or on a cluster per worker.
 */
public final class JobTranslator {
  /** The native records that stand in for a spout. */
  public record Input<T>(DataStream<T> records, InputState<T> inputState) {}

  private final Plan plan;
  private final PackedPlan packed;
  private final StreamExecutionEnvironment env;
  private final Map<String, Input<?>> inputs;
  private final Map<String, OutputEmitter> emitters;
  private final boolean endsWithItsInputs;
  private final Map<String, SingleOutputStreamOperator<BatchRecord>> operators = new HashMap<>();
  private @Nullable DataStream<BatchRecord> start;

  private JobTranslator(
      Plan plan,
      PackedPlan packed,
      StreamExecutionEnvironment env,
      Map<String, Input<?>> inputs,
      Map<String, OutputEmitter> emitters) {
    this.plan = plan;
    this.env = env;
    this.inputs = inputs;
    this.emitters = emitters;
    this.packed = packed;
    endsWithItsInputs =
        plan.components().stream()
            .filter(Component::isSpout)
            .allMatch(spout -> inputs.containsKey(spout.id()));
  }

  /** Adds a whole topology, which has no native input or output. */
  public static void translate(Plan plan, PackedPlan packed, StreamExecutionEnvironment env) {
    new JobTranslator(plan, packed, env, Map.of(), Map.of()).addAll();
  }

  /**
   * Takes inputs by input spout and emitters by output bolt, and returns the operators by
   * component.
   */
  public static Map<String, SingleOutputStreamOperator<BatchRecord>> translate(
      Plan plan,
      StreamExecutionEnvironment env,
      Map<String, Input<?>> inputs,
      Map<String, OutputEmitter> emitters) {
    JobTranslator translator =
        new JobTranslator(
            plan,
            new PackedPlan(plan, new RunMode.Embedded(Locality.of(FlinkJob.isInOneJvm(env)))),
            env,
            inputs,
            emitters);
    translator.addAll();
    return translator.operators;
  }

  private void addAll() {
    inputs.forEach((id, input) -> addInputSpout(plan.component(id), input));
    plan.components().stream()
        .filter(each -> !inputs.containsKey(each.id()))
        .forEach(this::addComponent);
    if (packed.mode().isOnCluster()) {
      ClusterLinks.addFeedback(env, plan, packed);
    } else {
      plan.components().forEach(this::addFeedbackSink);
    }
  }

  private <T> void addInputSpout(Component inputSpout, Input<T> input) {
    DataStream<T> records = input.records();
    if (!endsWithItsInputs) {
      records = union(records, keepAlive(inputSpout, records.getType()));
    }
    // Apart from the user's operators, so that it can share a slot with its feedback sink.
    addOperator(inputSpout, records, executorOperator(inputSpout, input.inputState()))
        .startNewChain()
        .slotSharingGroup("default");
  }

  private void addComponent(Component component) {
    List<DataStream<BatchRecord>> records = new ArrayList<>();
    plan.forwardEdgesInto(component)
        .forEach(
            edge -> records.add(partition(edge, outputOf(edge.from(), SideOutputs.forward(edge)))));
    boolean hasFeedbackEdge =
        plan.edges().stream()
            .anyMatch(edge -> edge.isFeedback() && edge.to().equals(component.id()));
    if (endsWithItsInputs && (records.isEmpty() || hasFeedbackEdge)) {
      // An operator ends with its inputs. This one has no forward input, or gets feedback, so
      // control edges keep it running until all input spouts have ended.
      inputs
          .keySet()
          .forEach(inputSpout -> records.add(outputOf(inputSpout, SideOutputs.control()).global()));
    }
    addOperator(
        component,
        records.stream().reduce(JobTranslator::union).orElseGet(this::start),
        packed.mode().isOnCluster()
            ? LinkOperator.factory(
                packed, List.of(LinkId.into(component.id()), LinkId.outOf(component.id())))
            : executorOperator(component, null));
  }

  /**
   * All spouts share one source, so that the job is one failover region: a runtime's executors must
   * restart together.
   */
  private DataStream<BatchRecord> start() {
    if (start == null) {
      start =
          KeepAliveSource.addTo(env, packed, BatchRecordType.INSTANCE, "start")
              .setParallelism(1)
              .setMaxParallelism(1)
              .uid(plan.submission().name() + "/__start")
              .broadcast();
    }
    return start;
  }

  private <T> OperatorFactory<T, BatchRecord> executorOperator(
      Component component, @Nullable InputState<T> inputState) {
    PackedPlan run = packed;
    String id = component.id();
    OutputEmitter emitter = emitters.get(id);
    return new OperatorFactory<>(
        ExecutorOperator.class,
        parameters -> new ExecutorOperator<>(parameters, run, id, inputState, emitter));
  }

  private <T> SingleOutputStreamOperator<BatchRecord> addOperator(
      Component component, DataStream<T> input, OperatorFactory<T, BatchRecord> factory) {
    String id = component.id();
    SingleOutputStreamOperator<BatchRecord> operator =
        input.transform(id.isEmpty() ? "(no name)" : id, BatchRecordType.INSTANCE, factory);
    if (!emitters.containsKey(id)) {
      // Executors batch already, and a second wait would only add latency.
      operator.setBufferTimeout(0);
    }
    operators.put(id, place(operator, component, id));
    return operator;
  }

  private <T> DataStream<T> keepAlive(Component component, TypeInformation<T> type) {
    return place(
        KeepAliveSource.addTo(env, packed, type, "start"),
        component,
        "__start of " + component.id());
  }

  /**
   * A Flink job has no cycles, so what flows backwards goes on to a feedback sink beside its
   * receiver.
   */
  private void addFeedbackSink(Component receiver) {
    String name = "back to " + receiver.id();
    plan.components().stream()
        .filter(sender -> plan.feedbackReceivers(sender).contains(receiver))
        .map(
            sender ->
                toChosenSubtask(
                    outputOf(sender.id(), SideOutputs.feedback(receiver.id())), receiver))
        .reduce(JobTranslator::union)
        // Flink co-locates only subtasks that edges connect.
        .map(input -> union(input, outputOf(receiver.id(), SideOutputs.control()).forward()))
        .ifPresent(
            input ->
                place(
                    input
                        .process(
                            new FeedbackSink(packed, receiver.executors().size()),
                            BatchRecordType.INSTANCE)
                        .name(name),
                    receiver,
                    "__" + name));
  }

  private DataStream<BatchRecord> partition(Edge edge, DataStream<BatchRecord> records) {
    Component receiver = plan.component(edge.to());
    if (edge.isBroadcast()) {
      return records.broadcast();
    }
    if (edge.isOnly(Grouping.Global.class)) {
      return FlinkInternals.global(records, subtaskOf(receiver));
    }
    if (edge.isOnly(Grouping.ByFields.class)) {
      int[] keys = FlinkInternals.keysBySubtask(subtasks(receiver), subtasks(receiver));
      ReceivingSubtask subtask = subtaskOf(receiver);
      KeySelector<BatchRecord, Integer> selector = record -> keys[subtask.getKey(record)];
      // The union keeps the partitioner, but spares the operator a keyed state backend.
      return records.keyBy(selector, Types.INT).union(noMore());
    }
    return toChosenSubtask(records, receiver);
  }

  private DataStream<BatchRecord> toChosenSubtask(
      DataStream<BatchRecord> records, Component receiver) {
    return records.partitionCustom(new SubtaskPartitioner(), subtaskOf(receiver));
  }

  private ReceivingSubtask subtaskOf(Component receiver) {
    return packed.mode().isOnCluster()
        ? new ReceivingSubtask.OfWorker(packed, LinkId.into(receiver.id()))
        : new ReceivingSubtask.OfExecutor(receiver);
  }

  private int subtasks(Component component) {
    return packed.mode().isOnCluster() ? plan.workerCount() : component.executors().size();
  }

  private DataStream<BatchRecord> outputOf(String component, OutputTag<BatchRecord> tag) {
    return requireNonNull(operators.get(component)).getSideOutput(tag);
  }

  /**
   * Gives an operator the subtasks of {@code component}, each in the slot of its like. The role of
   * a helper starts with "__", as no id of the user's can.
   */
  private <T> SingleOutputStreamOperator<T> place(
      SingleOutputStreamOperator<T> operator, Component component, String role) {
    String topology = plan.submission().name();
    FlinkInternals.coLocate(operator, topology + "/" + component.id());
    return operator
        .setParallelism(subtasks(component))
        .setMaxParallelism(subtasks(component))
        .uid(topology + "/" + role);
  }

  @SuppressWarnings("unchecked") // Flink's varargs are generic.
  private static <T> DataStream<T> union(DataStream<T> a, DataStream<T> b) {
    return a.union(b);
  }

  @SuppressWarnings("unchecked")
  private static DataStream<BatchRecord>[] noMore() {
    return (DataStream<BatchRecord>[]) new DataStream<?>[0];
  }
}
