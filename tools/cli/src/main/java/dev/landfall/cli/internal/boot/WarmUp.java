package dev.landfall.cli.internal.boot;

import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.testing.TestWordCounter;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.thrift.TException;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;

/** The Storm program that {@code landfall warm-up} runs, to learn which classes a start needs. */
public final class WarmUp {
  private WarmUp() {}

  public static void main(String[] args) throws TException {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("words", new TestWordSpout());
    builder.setBolt("some", new TestWordCounter(), 2).shuffleGrouping("words");
    builder.setBolt("all", new TestWordCounter(), 2).fieldsGrouping("some", new Fields("word"));
    StormSubmitter.submitTopology("rehearsal", new Config(), builder.createTopology());
  }
}
