package dev.landfall.flink.internal;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.plan.Component;
import dev.landfall.internal.plan.Edge;
import dev.landfall.internal.plan.ExecutorSpec;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.routing.Grouping;
import dev.landfall.internal.transport.Parcel;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.OutputTag;

/** Builds a plan's job: an operator per component, a subtask per executor, an edge per pair. */
public final class Translator {
  private final Plan plan;
  private final PackedPlan packed;
  private final StreamExecutionEnvironment env;
  private final Map<String, SingleOutputStreamOperator<Parcel>> operators = new HashMap<>();

  private Translator(Plan plan, StreamExecutionEnvironment env) {
    this.plan = plan;
    this.env = env;
    packed = new PackedPlan(plan);
  }

  public static void translate(Plan plan, StreamExecutionEnvironment env) {
    Translator translator = new Translator(plan, env);
    plan.components().forEach(translator::addComponent);
    plan.components().forEach(translator::addTail);
  }

  private void addComponent(Component component) {
    DataStream<Parcel> input =
        plan.forwardEdgesInto(component).stream()
            .map(edge -> partition(edge, outputOf(edge.from(), Outputs.forward(edge))))
            .reduce(Translator::union)
            .orElseGet(() -> keepAlive(component));
    SingleOutputStreamOperator<Parcel> operator =
        input.transform(
            component.id(),
            ParcelType.INSTANCE,
            new ExecutorOperator.Factory(packed, component.id()));
    // Executors batch already, and a second wait would only add latency.
    operators.put(component.id(), place(operator, component, component.id()).setBufferTimeout(0));
  }

  private DataStream<Parcel> keepAlive(Component component) {
    return place(
        env.fromSource(
            new KeepAliveSource(), WatermarkStrategy.noWatermarks(), "start", ParcelType.INSTANCE),
        component,
        "start of " + component.id());
  }

  /** A Flink job has no cycles, so what flows backwards goes on to a tail beside its receiver. */
  private void addTail(Component receiver) {
    String name = "back to " + receiver.id();
    plan.components().stream()
        .filter(sender -> plan.backReceivers(sender).contains(receiver))
        .map(
            sender -> toChosenSubtask(outputOf(sender.id(), Outputs.back(receiver.id())), receiver))
        .reduce(Translator::union)
        .map(input -> union(input, tieTo(receiver)))
        .ifPresent(
            input ->
                place(
                    input.process(new Tail(packed), ParcelType.INSTANCE).name(name),
                    receiver,
                    name));
  }

  /** An edge that carries nothing. Flink co-locates only subtasks that edges connect. */
  private DataStream<Parcel> tieTo(Component receiver) {
    return outputOf(receiver.id(), Outputs.tie()).forward();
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
   */
  private SingleOutputStreamOperator<Parcel> place(
      SingleOutputStreamOperator<Parcel> operator, Component component, String role) {
    String topology = plan.submission().name();
    FlinkInternals.coLocate(operator, topology + "/" + component.id());
    int executors = component.executors().size();
    return operator
        .setParallelism(executors)
        .setMaxParallelism(executors)
        .uid(topology + "/" + role);
  }

  @SuppressWarnings("unchecked") // Flink's varargs are generic.
  private static DataStream<Parcel> union(DataStream<Parcel> a, DataStream<Parcel> b) {
    return a.union(b);
  }

  @SuppressWarnings("unchecked")
  private static DataStream<Parcel>[] noMore() {
    return (DataStream<Parcel>[]) new DataStream<?>[0];
  }
}
