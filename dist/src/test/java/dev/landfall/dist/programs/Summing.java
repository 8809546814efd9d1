package dev.landfall.dist.programs;

import dev.landfall.conformance.internal.probe.ProbeSpout;
import dev.landfall.conformance.internal.probe.TraceWriter;
import java.util.Map;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseStatefulBolt;
import org.apache.storm.tuple.Tuple;

/** A stateful bolt that adds up the numbers from 0, and notes the sum that it starts with. */
public final class Summing extends BaseStatefulBolt<KeyValueState<String, Integer>> {
  public static final int COUNT = 10;

  private transient KeyValueState<String, Integer> state;
  private transient OutputCollector out;
  private transient TraceWriter journal;

  public static TopologyBuilder topology() {
    var builder = new TopologyBuilder();
    builder.setSpout("spout", ProbeSpout.counting(COUNT));
    builder.setBolt("sum", new Summing(), 1).shuffleGrouping("spout");
    return builder;
  }

  @Override
  public void prepare(
      Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
    out = collector;
    journal = TraceWriter.of(conf, context);
  }

  @Override
  public void initState(KeyValueState<String, Integer> restored) {
    state = restored;
    journal.note("restored", state.get("sum", 0));
  }

  @Override
  public void execute(Tuple input) {
    state.put("sum", state.get("sum", 0) + input.getInteger(0));
    out.ack(input);
  }
}
