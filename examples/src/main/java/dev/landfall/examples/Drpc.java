package dev.landfall.examples;

import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.trident.TridentState;
import org.apache.storm.trident.TridentTopology;
import org.apache.storm.trident.operation.builtin.Count;
import org.apache.storm.trident.operation.builtin.TupleCollectionGet;
import org.apache.storm.trident.testing.FixedBatchSpout;
import org.apache.storm.trident.testing.MemoryMapState;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.DRPCClient;

/** A DRPC query that is broadcast, so that it asks every partition of a Trident state. */
public final class Drpc {
  private static final int ACTORS = 3;

  private Drpc() {}

  @SuppressWarnings("unchecked") // FixedBatchSpout takes generic varargs.
  public static void main(String[] args) throws Exception {
    Fields actor = new Fields("actor");
    FixedBatchSpout spout =
        new FixedBatchSpout(
            actor,
            4,
            new Values("dave"),
            new Values("erin"),
            new Values("dave"),
            new Values("finn"));
    TridentTopology topology = new TridentTopology();
    TridentState counts =
        topology
            .newStream("actors", spout)
            .groupBy(actor)
            .persistentAggregate(new MemoryMapState.Factory(), new Count(), new Fields("count"))
            .parallelismHint(5);
    Fields row = new Fields("actor", "count");
    topology
        .newDRPCStream("counts")
        .broadcast()
        .stateQuery(counts, new TupleCollectionGet(), row)
        .project(row);
    Config conf = new Config();
    StormSubmitter.submitTopology("drpc", conf, topology.build());

    try (DRPCClient client = DRPCClient.getConfiguredClient(conf)) {
      String answer = client.execute("counts", "");
      // The first queries may come before the batch has been counted.
      while (answer.split("],", -1).length < ACTORS) {
        Thread.sleep(100);
        answer = client.execute("counts", "");
      }
      System.out.println("counts: " + answer);
    }
  }
}
