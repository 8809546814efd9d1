package dev.landfall.examples;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/**
 * Direct grouping: the sender picks the second task of each subscriber. Only the subscriber's
 * grouping counts, so it also works on a stream that is not declared direct, and on the default
 * one.
 */
public final class Direct {
  private Direct() {}

  public static void main(String[] args) throws Exception {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("word", ListSpout.ofWords(3));
    builder.setBolt("exclaim1", new ToSecondTask()).shuffleGrouping("word");
    builder.setBolt("testBolt", new PrintBolt(), 3).directGrouping("exclaim1", "outPutStream1");
    builder.setBolt("testBolt2", new PrintBolt(), 2).directGrouping("exclaim1", "outPutStream2");
    builder.setBolt("testBolt3", new PrintBolt(), 2).directGrouping("exclaim1");
    StormSubmitter.submitTopology("direct", new Config(), builder.createTopology());
  }

  private static final class ToSecondTask extends BaseBasicBolt {
    private static final long serialVersionUID = 1L;

    private List<Integer> targets = List.of();

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context) {
      targets =
          Stream.of("testBolt", "testBolt2", "testBolt3")
              .map(bolt -> context.getComponentTasks(bolt).get(1))
              .toList();
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      String word = input.getString(0);
      collector.emitDirect(targets.get(0), "outPutStream1", new Values(word + "!"));
      collector.emitDirect(targets.get(1), "outPutStream2", new Values(word + "!!"));
      collector.emitDirect(targets.get(2), new Values(word + "!!!"));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declareStream("outPutStream1", true, new Fields("word"));
      declarer.declareStream("outPutStream2", false, new Fields("word"));
      declarer.declare(new Fields("word"));
    }
  }
}
