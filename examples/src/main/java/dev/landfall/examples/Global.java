package dev.landfall.examples;

import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Tuple;

/** Global grouping: of three tasks, the lowest gets every count, and keeps the top three words. */
public final class Global {
  private Global() {}

  public static void main(String[] args) throws Exception {
    TopologyBuilder builder = WordCount.builder();
    builder.setBolt("TopN", new TopN(), 3).globalGrouping("count");
    StormSubmitter.submitTopology("global", new Config(), builder.createTopology());
  }

  private static final class TopN extends BaseBasicBolt {
    private static final long serialVersionUID = 1L;

    private final Map<String, Integer> counts = new TreeMap<>();

    @Override
    public void execute(Tuple input, BasicOutputCollector collector) {
      counts.put(input.getString(0), input.getInteger(1));
    }

    @Override
    public void cleanup() {
      if (!counts.isEmpty()) {
        System.out.println(
            "top words: "
                + counts.entrySet().stream()
                    .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                    .limit(3)
                    .toList());
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }
}
