package dev.landfall.conformance.internal.probe;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.base.BaseStatefulBolt;
import org.apache.storm.tuple.Tuple;
import org.jspecify.annotations.Nullable;

/** A stateful bolt that adds up the first values of its tuples, and records each callback. */
public final class ProbeSum extends BaseStatefulBolt<KeyValueState<String, Integer>> {
  private transient @Nullable TraceWriter journal;
  private transient @Nullable OutputCollector out;
  private transient @Nullable KeyValueState<String, Integer> state;

  @Override
  public void prepare(
      Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
    out = collector;
    journal = TraceWriter.of(conf, context);
    journal.note("prepare");
  }

  @Override
  public void initState(KeyValueState<String, Integer> restored) {
    state = restored;
    requireNonNull(journal).note("initState", sum());
  }

  @Override
  public void execute(Tuple tuple) {
    requireNonNull(state).put("sum", sum() + tuple.getInteger(0));
    requireNonNull(journal).note("sum", sum());
    requireNonNull(out).ack(tuple);
  }

  @Override
  public void preCommit(long txid) {
    requireNonNull(journal).note("preCommit", sum());
  }

  @Override
  public void prePrepare(long txid) {
    requireNonNull(journal).note("prePrepare", sum());
  }

  private int sum() {
    return requireNonNull(state).get("sum", 0);
  }
}
