package dev.landfall.flink.internal;

import dev.landfall.internal.link.LinkId;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.transport.BatchRecord;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * The operators of a cluster job, on either engine, for the links that belong to no component. A
 * job has no cycles, so their records leave each worker at a source, and reach a worker at a sink.
 */
public final class ClusterLinks {
  private ClusterLinks() {}

  /** Adds the channel for acks and feedback edges, unless the workers have none for each other. */
  public static void addFeedback(StreamExecutionEnvironment env, Plan plan, PackedPlan packed) {
    LinkId input = LinkId.into(LinkId.FEEDBACK);
    if (LinkId.allOf(plan).contains(input)) {
      addSink(
          addSource(env, plan, packed, LinkId.FEEDBACK, "feedback"),
          new ReceivingSubtask.OfWorker(packed, input),
          plan,
          packed,
          input,
          "feedback sink");
    }
  }

  /** Adds the way from the workers through the state store, which {@code store} adds, and back. */
  public static void addState(
      StreamExecutionEnvironment env,
      Plan plan,
      PackedPlan packed,
      UnaryOperator<DataStream<BatchRecord>> store) {
    LinkId input = LinkId.into(LinkId.STATE);
    ReceivingSubtask subtask = new ReceivingSubtask.OfWorker(packed, input);
    // Only the sender's TaskManager is sure to know the way back, so each request carries that.
    DataStream<BatchRecord> requests =
        addSource(env, plan, packed, LinkId.STATE, "state changes")
            .map(
                each ->
                    new BatchRecord(
                        each.edge(),
                        subtask.getKey(each),
                        each.task(),
                        each.handle(),
                        each.payload()),
                BatchRecordType.INSTANCE)
            .name("return address")
            .setParallelism(plan.workerCount())
            .setMaxParallelism(plan.workerCount())
            .setBufferTimeout(0);
    addSink(store.apply(requests), BatchRecord::sender, plan, packed, input, "state sink");
  }

  private static DataStream<BatchRecord> addSource(
      StreamExecutionEnvironment env, Plan plan, PackedPlan packed, String link, String name) {
    return place(
            place(
                    KeepAliveSource.addTo(
                        env, packed, BatchRecordType.INSTANCE, "start of " + name),
                    plan,
                    "start of " + name)
                .transform(
                    name,
                    BatchRecordType.INSTANCE,
                    LinkOperator.factory(packed, List.of(LinkId.outOf(link)))),
            plan,
            name)
        .setBufferTimeout(0);
  }

  private static void addSink(
      DataStream<BatchRecord> records,
      KeySelector<BatchRecord, Integer> subtask,
      Plan plan,
      PackedPlan packed,
      LinkId input,
      String name) {
    var unused =
        place(
            records
                .partitionCustom(new SubtaskPartitioner(), subtask)
                .transform(
                    name, BatchRecordType.INSTANCE, LinkOperator.factory(packed, List.of(input))),
            plan,
            name);
  }

  private static SingleOutputStreamOperator<BatchRecord> place(
      SingleOutputStreamOperator<BatchRecord> operator, Plan plan, String name) {
    return operator
        .setParallelism(plan.workerCount())
        .setMaxParallelism(plan.workerCount())
        .uid("__" + name);
  }
}
