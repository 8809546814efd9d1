package dev.landfall.dist.programs;

import dev.landfall.conformance.internal.probe.ProbeBolt;
import dev.landfall.conformance.internal.probe.TraceWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseStatefulWindowedBolt;
import org.apache.storm.trident.operation.builtin.Count;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.windowing.TupleWindow;

/**
 * A persistent window over the last 15 numbers, which notes each window. It passes the newest
 * number on, and so anchors to restored tuples too.
 */
public final class StoredWindow extends BaseStatefulWindowedBolt<KeyValueState<String, Integer>> {
  public static final int LENGTH = 15;

  private transient OutputCollector out;
  private transient TraceWriter journal;

  /** Adds it to the topology of {@link Summing}. */
  public static TopologyBuilder addTo(TopologyBuilder builder) {
    builder
        .setBolt("window", new StoredWindow().withPersistence().withWindow(Count.of(LENGTH)))
        .shuffleGrouping("spout");
    builder.setBolt("after", new ProbeBolt()).shuffleGrouping("window");
    return builder;
  }

  @Override
  public void prepare(
      Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
    out = collector;
    journal = TraceWriter.of(conf, context);
  }

  @Override
  public void initState(KeyValueState<String, Integer> state) {}

  @Override
  public void execute(TupleWindow window) {
    List<Tuple> tuples = new ArrayList<>();
    window.getIter().forEachRemaining(tuples::add);
    journal.record("window", tuples.stream().map(tuple -> tuple.getValue(0)).toList());
    out.emit(tuples, tuples.get(tuples.size() - 1).getValues());
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(new Fields("n"));
  }
}
