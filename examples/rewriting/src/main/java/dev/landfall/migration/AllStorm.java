package dev.landfall.migration;

import java.util.Map;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;

/** Step 1: the topology as it ran on Storm. */
public final class AllStorm {
  private AllStorm() {}

  /** Submits it, as for {@code storm local} or {@code landfall local}. */
  public static void main(String[] args) throws Exception {
    StormSubmitter.submitTopology("word-count", Map.of(), topology());
  }

  static StormTopology topology() {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("sentences", new SentenceSpout());
    builder.setBolt("split", new SplitBolt(), 2).shuffleGrouping("sentences");
    builder.setBolt("count", new CountBolt(), 3).fieldsGrouping("split", new Fields("word"));
    return builder.createTopology();
  }
}
