package dev.landfall.conformance.internal.probe;

import static java.util.Objects.requireNonNull;

import dev.landfall.conformance.internal.trace.Delivery;
import dev.landfall.conformance.internal.trace.ValueText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.storm.ICredentialsListener;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.utils.TupleUtils;
import org.jspecify.annotations.Nullable;

/**
 * A bolt that follows a script and records each callback under its name, a tick as {@code tick}.
 * With no script it acks what it gets.
 */
public final class ProbeBolt extends BaseRichBolt implements ICredentialsListener {
  private final DeclaredStreams streams;
  private Step<BoltTask> onPrepare = task -> {};
  private Step.With<BoltTask, Tuple> onTuple = (task, tuple) -> task.out().ack(tuple);
  private boolean quiet;

  private transient @Nullable BoltTask task;
  private transient @Nullable Map<String, String> credentials;

  /** Declares the default stream with these fields, if there are any. */
  public ProbeBolt(String... fields) {
    streams = new DeclaredStreams(fields);
  }

  /** Declares a named stream. */
  public ProbeBolt stream(String id, String... fields) {
    streams.add(id, false, fields);
    return this;
  }

  /** Declares a stream as direct. */
  public ProbeBolt directStream(String id, String... fields) {
    streams.add(id, true, fields);
    return this;
  }

  /** Runs the step within {@code prepare}. */
  public ProbeBolt onPrepare(Step<BoltTask> step) {
    onPrepare = step;
    return this;
  }

  /** Runs the step for each tuple but ticks, and leaves acking to it. */
  public ProbeBolt onTuple(Step.With<BoltTask, Tuple> step) {
    onTuple = step;
    return this;
  }

  /** Runs the step for each tuple but ticks, then acks the tuple. */
  public ProbeBolt acking(Step.With<BoltTask, Tuple> step) {
    return onTuple(
        (task, tuple) -> {
          step.run(task, tuple);
          task.out().ack(tuple);
        });
  }

  /** Emits each tuple's values again, anchored, then acks it. */
  public ProbeBolt forwarding() {
    return acking((task, tuple) -> task.out().emit(tuple, new ArrayList<>(tuple.getValues())));
  }

  /** Does not record tuples, for a bolt that gets very many. */
  public ProbeBolt quiet() {
    quiet = true;
    return this;
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    streams.declareTo(declarer);
  }

  @Override
  public void setCredentials(Map<String, String> credentials) {
    this.credentials = credentials;
  }

  @Override
  public void prepare(
      Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
    task = new BoltTask(conf, context, collector, TraceWriter.of(conf, context));
    task.journal().note("credentials", credentials);
    task.journal().note("prepare");
    onPrepare.runUnchecked(task);
  }

  @Override
  public void execute(Tuple tuple) {
    if (TupleUtils.isTick(tuple)) {
      task()
          .journal()
          .record(
              "tick",
              List.of(
                  tuple.getSourceComponent(),
                  tuple.getSourceTask(),
                  tuple.getSourceStreamId(),
                  tuple.getFields().toList(),
                  ValueText.typed(tuple.getValue(0))));
      task().out().ack(tuple);
      return;
    }
    if (!quiet) {
      List<Object> details =
          new ArrayList<>(
              List.of(
                  tuple.getSourceComponent(), tuple.getSourceTask(), tuple.getSourceStreamId()));
      details.addAll(tuple.getValues());
      task().journal().record(Delivery.KIND, details);
    }
    onTuple.runUnchecked(task(), tuple);
  }

  @Override
  public void cleanup() {
    task().journal().note("cleanup");
  }

  private BoltTask task() {
    return requireNonNull(task, "The bolt was called before prepare");
  }
}
