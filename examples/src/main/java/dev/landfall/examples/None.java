package dev.landfall.examples;

import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.topology.BoltDeclarer;

/** None grouping: each tuple goes to a task drawn at random, so shares are even within chance. */
public final class None {
  private None() {}

  public static void main(String[] args) throws Exception {
    StormSubmitter.submitTopology(
        "none", new Config(), Shuffle.exclamations(BoltDeclarer::noneGrouping));
  }
}
