package dev.landfall.localcluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.LocalCluster;
import org.apache.storm.Testing;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.testing.AckTracker;
import org.apache.storm.testing.CompleteTopologyParam;
import org.apache.storm.testing.FeederSpout;
import org.apache.storm.testing.FixedTuple;
import org.apache.storm.testing.MkTupleParam;
import org.apache.storm.testing.MockedSources;
import org.apache.storm.testing.TestGlobalCount;
import org.apache.storm.testing.TestWordCounter;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.testing.TrackedTopology;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Test;

/** Tests as users write them. They name nothing of Landfall's. */
class TestingTest {
  @Test
  void completeTopologyRunsMockedSourcesToTheirEnd() {
    Testing.withSimulatedTimeLocalCluster(
        cluster -> {
          var builder = new TopologyBuilder();
          builder.setSpout("words", new TestWordSpout(true), 3);
          builder
              .setBolt("count", new TestWordCounter(), 4)
              .fieldsGrouping("words", new Fields("word"));
          builder.setBolt("total", new TestGlobalCount()).globalGrouping("words");
          var sources = new MockedSources();
          sources.addMockData("words", new Values("a"), new Values("b"), new Values("a"));
          var param = new CompleteTopologyParam();
          param.setMockedSources(sources);
          param.setStormConf(Map.of(Config.TOPOLOGY_WORKERS, 2));
          param.setTimeoutMs(60_000);

          Map<String, List<FixedTuple>> results =
              Testing.completeTopology(cluster, builder.createTopology(), param);

          assertThat(Testing.readTuples(results, "count"))
              .containsExactlyInAnyOrder(
                  new Values("a", 1), new Values("a", 2), new Values("b", 1));
          assertThat(Testing.readTuples(results, "total"))
              .containsExactly(new Values(1), new Values(2), new Values(3));
        });
  }

  @Test
  void trackedWaitReturnsWhenAnEmitHasBeenWorkedOff() throws Exception {
    var tracker = new AckTracker();
    var feeder = new FeederSpout(new Fields("word"));
    feeder.setAckFailDelegate(tracker);
    try (LocalCluster cluster =
        new LocalCluster.Builder().withSimulatedTime().withTracked().build()) {
      var tracked = new TrackedTopology(Judge.behind(feeder), cluster);
      cluster.submitTopology("tracked", new Config(), tracked);
      cluster.advanceClusterTime(11);

      feeder.feed(new Values("ack"));
      Testing.trackedWait(tracked, 1, 60_000);
      assertThat(tracker.getNumAcks()).isEqualTo(1);
      feeder.feed(new Values("hold"));
      feeder.feed(new Values("ack"));
      Testing.trackedWait(tracked, 2, 60_000);
      assertThat(tracker.getNumAcks()).isEqualTo(2);
    }
  }

  @Test
  void aTestTupleHasTheGivenSource() {
    var param = new MkTupleParam();
    param.setComponent("source");
    param.setStream("side");
    param.setFields("word", "n");
    Tuple tuple = Testing.testTuple(new Values("a", 1), param);

    assertThat(tuple.getIntegerByField("n")).isEqualTo(1);
    assertThat(tuple.getSourceGlobalStreamId()).isEqualTo(new GlobalStreamId("source", "side"));
    assertThat(Testing.testTuple(new Values("a", 1)).getFields())
        .containsExactly("field1", "field2");
  }
}
