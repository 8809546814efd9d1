package dev.landfall.examples;

import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/** All grouping: each of three tasks gets every tuple, and picks one of its numbers. */
public final class All {
  private All() {}

  public static void main(String[] args) throws Exception {
    List<Values> rows =
        IntStream.range(0, 4).mapToObj(i -> new Values(3 * i + 1, 3 * i + 2, 3 * i + 3)).toList();
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("myIntsSpout", new ListSpout(new Fields("a", "b", "c"), rows, 1), 2);
    builder.setBolt("randomIntGetterBolt", new PickOne(), 3).allGrouping("myIntsSpout");
    builder.setBolt("testBolt", new PrintBolt()).shuffleGrouping("randomIntGetterBolt");
    StormSubmitter.submitTopology("all", new Config(), builder.createTopology());
  }

  private static final class PickOne extends BaseBasicBolt {
    private static final long serialVersionUID = 1L;

    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      collector.emit(new Values(input.getValue(ThreadLocalRandom.current().nextInt(input.size()))));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("number"));
    }
  }
}
