package dev.landfall.examples;

import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.topology.TopologyBuilder;

/**
 * Local or shuffle grouping over three workers: all goes to the task in the sender's worker. With
 * the argument 2, that worker has no task of the receiver, and the tuples are shuffled.
 */
public final class LocalOrShuffle {
  private LocalOrShuffle() {}

  public static void main(String[] args) throws Exception {
    int receivers = args.length == 0 ? 3 : Integer.parseInt(args[0]);
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("word", ListSpout.ofWords(300));
    builder.setBolt("exclaim1", new ExclaimBolt()).shuffleGrouping("word");
    builder.setBolt("exclaim2", new ExclaimBolt(), receivers).localOrShuffleGrouping("exclaim1");
    Config conf = new Config();
    conf.setNumWorkers(3);
    StormSubmitter.submitTopology("local-or-shuffle", conf, builder.createTopology());
  }
}
