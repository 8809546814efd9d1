package dev.landfall.examples;

import java.util.function.BiConsumer;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.TopologyBuilder;

/** Shuffle grouping: the tasks of each bolt get even shares. */
public final class Shuffle {
  private Shuffle() {}

  public static void main(String[] args) throws Exception {
    StormSubmitter.submitTopology(
        "shuffle", new Config(), exclamations(BoltDeclarer::shuffleGrouping));
  }

  /** Two bolts in a row, each of which subscribes to its source by {@code grouping}. */
  static StormTopology exclamations(BiConsumer<BoltDeclarer, String> grouping) {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("word", ListSpout.ofWords(3000), 10);
    grouping.accept(builder.setBolt("exclaim1", new ExclaimBolt(), 3), "word");
    grouping.accept(builder.setBolt("exclaim2", new ExclaimBolt(), 2), "exclaim1");
    return builder.createTopology();
  }
}
