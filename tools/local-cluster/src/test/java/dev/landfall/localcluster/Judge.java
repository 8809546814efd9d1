package dev.landfall.localcluster;

import java.util.Map;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseRichBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.TupleUtils;

/** Acks the word "ack", fails "fail", throws on "throw" and holds any other. It emits each tick. */
final class Judge extends BaseRichBolt {
  private transient OutputCollector out;

  static StormTopology behind(IRichSpout spout) {
    var builder = new TopologyBuilder();
    builder.setSpout("spout", spout);
    builder.setBolt("judge", new Judge()).shuffleGrouping("spout");
    return builder.createTopology();
  }

  @Override
  public void prepare(
      Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
    out = collector;
  }

  @Override
  public void execute(Tuple input) {
    switch (TupleUtils.isTick(input) ? "tick" : input.getString(0)) {
      case "tick" -> out.emit(new Values("tick"));
      case "ack" -> out.ack(input);
      case "fail" -> out.fail(input);
      case "throw" -> throw new IllegalStateException("Thrown on purpose");
      default -> {}
    }
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {
    declarer.declare(new Fields("word"));
  }
}
