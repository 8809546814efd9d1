package dev.landfall.migration;

import java.util.HashMap;
import java.util.Map;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Tuple;

/** Counts words in memory, and prints each new count. */
public final class CountBolt extends BaseBasicBolt {
  private static final long serialVersionUID = 1L;

  private final Map<String, Long> counts = new HashMap<>();
  private int index;

  static void print(int index, String word, long count) {
    System.out.println("task " + index + ": " + word + " " + count);
  }

  @Override
  public void prepare(Map<String, Object> conf, TopologyContext context) {
    index = context.getThisTaskIndex();
  }

  @Override
  public void execute(Tuple input, BasicOutputCollector collector) {
    String word = input.getStringByField("word");
    print(index, word, counts.merge(word, 1L, Long::sum));
  }

  @Override
  public void declareOutputFields(OutputFieldsDeclarer declarer) {}
}
