package dev.landfall.examples;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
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

/** Fields grouping: a word always meets the same task, which prints its count at shutdown. */
public final class WordCount {
  static final List<Values> SENTENCES =
      Stream.of(
              "the tide turns at seven",
              "seven ships wait in the bay",
              "the storm drives the ships to land",
              "the crew walks to the town")
          .map(Values::new)
          .toList();
  private static final int ROUNDS = 10_000;

  private WordCount() {}

  public static void main(String[] args) throws Exception {
    Config conf = new Config();
    conf.setMaxSpoutPending(1000);
    StormSubmitter.submitTopology("word-count", conf, builder().createTopology());
  }

  static TopologyBuilder builder() {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("spout", new ListSpout(new Fields("sentence"), SENTENCES, ROUNDS));
    builder.setBolt("split", new Split(), 8).shuffleGrouping("spout");
    builder.setBolt("count", new Count(), 12).fieldsGrouping("split", new Fields("word"));
    return builder;
  }

  static final class Split extends BaseBasicBolt {
    private static final long serialVersionUID = 1L;

    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      for (String word : input.getString(0).split(" ", -1)) {
        collector.emit(new Values(word));
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("word"));
    }
  }

  private static final class Count extends BaseBasicBolt {
    private static final long serialVersionUID = 1L;

    private final Map<String, Integer> counts = new TreeMap<>();
    private int task;

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context) {
      task = context.getThisTaskId();
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      String word = input.getString(0);
      collector.emit(new Values(word, counts.merge(word, 1, Integer::sum)));
    }

    @Override
    public void cleanup() {
      if (!counts.isEmpty()) {
        System.out.println("count task " + task + " counted " + counts);
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("word", "count"));
    }
  }
}
