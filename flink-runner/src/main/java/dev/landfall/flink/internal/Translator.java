package dev.landfall.flink.internal;

import static java.util.Objects.requireNonNull;

import dev.landfall.flink.internal.seam.Intake;
import dev.landfall.flink.internal.seam.Outflow;
import dev.landfall.internal.plan.Component;
import dev.landfall.internal.plan.Edge;
import dev.landfall.internal.plan.ExecutorSpec;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.routing.Grouping;
import dev.landfall.internal.transport.Parcel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.OutputTag;
import org.jspecify.annotations.Nullable;

/** Builds a plan's job: an operator per component, a subtask per executor, an edge per pair. */
public final class Translator {
  /** The native records that stand in for a spout. */
  public record Input<T>(DataStream<T> records, Intake<T> intake) {}

  private final Plan plan;
  private final PackedPlan packed;
  private final StreamExecutionEnvironment env;
  private final Map<String, Input<?>> inputs;
  private final Map<String, Outflow> outflows;
  private final boolean endsWithItsInputs;
  private final Map<String, SingleOutputStreamOperator<Parcel>> operators = new HashMap<>();
  private @Nullable DataStream<Parcel> start;

  private Translator(
      Plan plan,
      PackedPlan packed,
      StreamExecutionEnvironment env,
      Map<String, Input<?>> inputs,
      Map<String, Outflow> outflows) {
    this.plan = plan;
    this.env = env;
    this.inputs = inputs;
    this.outflows = outflows;
    this.packed = packed;
    endsWithItsInputs =
        plan.components().stream()
            .filter(Component::isSpout)
            .allMatch(spout -> inputs.containsKey(spout.id()));
  }

  public static void translate(Plan plan, StreamExecutionEnvironment env) {
    translate(plan, env, Map.of(), Map.of());
  }

  /** For a job whose packed plan others hold too. */
  public static void translate(Plan plan, PackedPlan packed, StreamExecutionEnvironment env) {
    new Translator(plan, packed, env, Map.of(), Map.of()).addAll();
  }

  /** Takes inputs by inlet and outflows by outlet, and returns the operators by component. */
  public static Map<String, SingleOutputStreamOperator<Parcel>> translate(
      Plan plan,
      StreamExecutionEnvironment env,
      Map<String, Input<?>> inputs,
      Map<String, Outflow> outflows) {
    Translator translator =
        new Translator(plan, new PackedPlan(plan, FlinkJob.isEmbedded(env)), env, inputs, outflows);
    translator.addAll();
    return translator.operators;
  }

  private void addAll() {
    inputs.forEach((id, input) -> addInlet(plan.component(id), input));
    plan.components().stream()
        .filter(each -> !inputs.containsKey(each.id()))
        .forEach(this::addComponent);
    plan.components().forEach(this::addTail);
  }

  private <T> void addInlet(Component inlet, Input<T> input) {
    DataStream<T> records = input.records();
    if (!endsWithItsInputs) {
      records = union(records, keepAlive(inlet, records.getType()));
    }
    // Apart from the user's operators, so that it can share a slot with its tail.
    addOperator(inlet, records, input.intake()).startNewChain().slotSharingGroup("default");
  }

  private void addComponent(Component component) {
    List<DataStream<Parcel>> parcels = new ArrayList<>();
    plan.forwardEdgesInto(component)
        .forEach(
            edge -> parcels.add(partition(edge, outputOf(edge.from(), Outputs.forward(edge)))));
    boolean hasBackEdge =
        plan.edges().stream().anyMatch(edge -> edge.isBack() && edge.to().equals(component.id()));
    if (endsWithItsInputs && (parcels.isEmpty() || hasBackEdge)) {
      // Its own edges do not say how long it is needed.
      inputs.keySet().forEach(inlet -> parcels.add(outputOf(inlet, Outputs.tie()).global()));
    }
    addOperator(component, parcels.stream().reduce(Translator::union).orElseGet(this::start), null);
  }

  /** One source for all, so that Flink restarts all together, as a host's executors need. */
  private DataStream<Parcel> start() {
    if (start == null) {
      start =
          KeepAliveSource.addTo(env, packed, ParcelType.INSTANCE, "start")
              .setParallelism(1)
              .setMaxParallelism(1)
              .uid(plan.submission().name() + "/__start")
              .broadcast();
    }
    return start;
  }

  private <T> SingleOutputStreamOperator<Parcel> addOperator(
      Component component, DataStream<T> input, @Nullable Intake<T> intake) {
    PackedPlan run = packed;
    String id = component.id();
    Outflow outflow = outflows.get(id);
    SingleOutputStreamOperator<Parcel> operator =
        input.transform(
            id.isEmpty() ? "(no name)" : id,
            ParcelType.INSTANCE,
            new OperatorFactory<T, Parcel>(
                ExecutorOperator.class,
                parameters ->
                    new ExecutorOperator<>(
                        parameters, run, new Wiring.Spread(id), intake, outflow)));
    if (outflow == null) {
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

  /** A Flink job has no cycles, so what flows backwards goes on to a tail beside its receiver. */
  private void addTail(Component receiver) {
    String name = "back to " + receiver.id();
    plan.components().stream()
        .filter(sender -> plan.backReceivers(sender).contains(receiver))
        .map(
            sender -> toChosenSubtask(outputOf(sender.id(), Outputs.back(receiver.id())), receiver))
        .reduce(Translator::union)
        // Flink co-locates only subtasks that edges connect.
        .map(input -> union(input, outputOf(receiver.id(), Outputs.tie()).forward()))
        .ifPresent(
            input ->
                place(
                    input
                        .process(new Tail(packed, receiver.executors().size()), ParcelType.INSTANCE)
                        .name(name),
                    receiver,
                    "__" + name));
  }

  private DataStream<Parcel> partition(Edge edge, DataStream<Parcel> parcels) {
    Component receiver = plan.component(edge.to());
    if (edge.isBroadcast()) {
      return parcels.broadcast();
    }
    if (edge.isOnly(Grouping.Global.class)) {
      return parcels.global();
    }
    if (edge.isOnly(Grouping.ByFields.class)) {
      int[] keys =
          FlinkInternals.keysBySubtask(receiver.executors().size(), receiver.executors().size());
      TaskTable selector = TaskTable.of(receiver, executor -> keys[executor.index()]);
      // The union keeps the partitioner, but spares the operator a keyed state backend.
      return parcels.keyBy(selector, Types.INT).union(noMore());
    }
    return toChosenSubtask(parcels, receiver);
  }

  private static DataStream<Parcel> toChosenSubtask(
      DataStream<Parcel> parcels, Component receiver) {
    return parcels.partitionCustom(
        new ChosenSubtask(), TaskTable.of(receiver, ExecutorSpec::index));
  }

  private DataStream<Parcel> outputOf(String component, OutputTag<Parcel> tag) {
    return requireNonNull(operators.get(component)).getSideOutput(tag);
  }

  /**
   * Gives an operator one subtask per executor of {@code component}, each in that executor's slot.
   * The role of a helper starts with "__", as no id of the user's can.
   */
  private <T> SingleOutputStreamOperator<T> place(
      SingleOutputStreamOperator<T> operator, Component component, String role) {
    String topology = plan.submission().name();
    FlinkInternals.coLocate(operator, topology + "/" + component.id());
    int executors = component.executors().size();
    return operator
        .setParallelism(executors)
        .setMaxParallelism(executors)
        .uid(topology + "/" + role);
  }

  @SuppressWarnings("unchecked") // Flink's varargs are generic.
  static <T> DataStream<T> union(DataStream<T> a, DataStream<T> b) {
    return a.union(b);
  }

  @SuppressWarnings("unchecked")
  private static DataStream<Parcel>[] noMore() {
    return (DataStream<Parcel>[]) new DataStream<?>[0];
  }
}
