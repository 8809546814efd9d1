package dev.landfall.dist.programs;

import java.util.Map;
import java.util.UUID;
import org.apache.storm.StormSubmitter;
import org.apache.storm.drpc.LinearDRPCTopologyBuilder;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.trident.TridentTopology;
import org.apache.storm.trident.operation.builtin.Count;
import org.apache.storm.trident.operation.builtin.MapGet;
import org.apache.storm.trident.testing.FixedBatchSpout;
import org.apache.storm.trident.testing.MemoryMapState;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/**
 * Submits a topology whose tuples hold times and random ids. With "drpc" it adds two that answer
 * requests.
 */
public final class Clocked {
  private static final Fields FIELDS = new Fields("word", "body", "id", "meta");

  private Clocked() {}

  public static void main(String[] args) throws Exception {
    var builder = new TopologyBuilder();
    builder.setSpout("words", new Words());
    builder.setBolt("stamp", new Stamp()).shuffleGrouping("words");
    builder.setBolt("by-id", new Pass(), 3).fieldsGrouping("stamp", new Fields("id"));
    StormSubmitter.submitTopology("clocked", Map.of(), builder.createTopology());
    if (args.length > 0) {
      var linear = new LinearDRPCTopologyBuilder("shout");
      linear.addBolt(new Shout(), 2);
      StormSubmitter.submitTopology("linear", Map.of(), linear.createRemoteTopology());
      StormSubmitter.submitTopology("queried", Map.of(), queried());
    }
  }

  private static StormTopology queried() {
    var trident = new TridentTopology();
    var counts =
        trident
            .newStream(
                "tides",
                new FixedBatchSpout(new Fields("word"), 2, new Values("ebb"), new Values("ebb")))
            .groupBy(new Fields("word"))
            .persistentAggregate(new MemoryMapState.Factory(), new Count(), new Fields("n"))
            .parallelismHint(2);
    trident
        .newDRPCStream("count")
        .groupBy(new Fields("args"))
        .stateQuery(counts, new Fields("args"), new MapGet(), new Fields("n"));
    return trident.build();
  }

  static final class Words extends BaseRichSpout {
    private transient SpoutOutputCollector out;
    private int next;

    @Override
    public void open(
        Map<String, Object> conf, TopologyContext context, SpoutOutputCollector given) {
      out = given;
    }

    @Override
    public void nextTuple() {
      out.emit(new Values("word" + next), next++);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("word"));
    }
  }

  static class Pass extends BaseBasicBolt {
    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      out.emit(input.getValues());
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(FIELDS);
    }
  }

  static final class Stamp extends Pass {
    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      out.emit(
          new Values(
              input.getString(0),
              "x".repeat(400),
              UUID.randomUUID().toString(),
              Map.of("seen.at", System.nanoTime(), "size", 400)));
    }
  }

  static final class Shout extends BaseBasicBolt {
    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      out.emit(new Values(input.getValue(0), input.getString(1) + "!"));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("id", "result"));
    }
  }
}
