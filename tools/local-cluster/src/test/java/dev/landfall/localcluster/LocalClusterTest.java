package dev.landfall.localcluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.DaemonConfig;
import org.apache.storm.LocalCluster;
import org.apache.storm.LocalDRPC;
import org.apache.storm.StormSubmitter;
import org.apache.storm.Testing;
import org.apache.storm.daemon.nimbus.Nimbus;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.SubmitOptions;
import org.apache.storm.generated.TopologyInitialStatus;
import org.apache.storm.generated.TopologyStats;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.metric.StormMetricsRegistry;
import org.apache.storm.testing.AckFailMapTracker;
import org.apache.storm.testing.FeederSpout;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.trident.TridentState;
import org.apache.storm.trident.TridentTopology;
import org.apache.storm.trident.operation.builtin.Count;
import org.apache.storm.trident.operation.builtin.MapGet;
import org.apache.storm.trident.testing.FeederBatchSpout;
import org.apache.storm.trident.testing.MemoryMapState;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests as users write them. They name nothing of Landfall's. */
class LocalClusterTest {
  @AfterEach
  void forgetTheJar() {
    System.clearProperty("storm.jar");
  }

  @Test
  void closingTheHandleKillsTheTopology() throws Exception {
    try (var cluster = new LocalCluster()) {
      try (var topology =
          cluster.submitTopology("words", new Config(), Judge.behind(new TestWordSpout()))) {
        assertThat(cluster.getTopologySummaries())
            .extracting(TopologySummary::get_name)
            .containsExactly("words");
      }
      await().until(() -> cluster.getTopologySummaries().isEmpty());
    }
  }

  @Test
  void nimbusActivatesAndKillsATopologyOfTheCluster() throws Exception {
    var tracker = new AckFailMapTracker();
    var feeder = new FeederSpout(new Fields("word"));
    feeder.setAckFailDelegate(tracker);
    try (LocalCluster cluster =
        new LocalCluster.Builder()
            .withSimulatedTime()
            .withDaemonConf(DaemonConfig.NIMBUS_MONITOR_FREQ_SECS, 1)
            .build()) {
      cluster.submitTopologyWithOpts(
          "paused",
          new Config(),
          Judge.behind(feeder),
          new SubmitOptions(TopologyInitialStatus.INACTIVE));
      // A plain feed would wait 20 s for the inactive spout to read.
      feeder.feedNoWait(new Values("ack"), 1);
      cluster.advanceClusterTime(5);
      assertThat(tracker.isAcked(1)).isFalse();

      Nimbus nimbus = cluster.getNimbus();
      nimbus.activate("paused");
      cluster.advanceClusterTime(5);
      assertThat(tracker.isAcked(1)).isTrue();

      nimbus.killTopologyWithOpts("paused", LocalCluster.KILL_NOW);
      await().until(() -> cluster.getTopologySummaries().isEmpty());
    }
  }

  @Test
  void aThriftClientReachesTheNimbusDaemonUntilTheClusterCloses() throws Exception {
    int port;
    try (LocalCluster cluster =
        new LocalCluster.Builder()
            .withNimbusDaemon()
            .withDaemonConf(Config.NIMBUS_THRIFT_PORT, 0)
            .build()) {
      port = cluster.getThriftServerPort();
      cluster.submitTopology(
          "served", new Config(), Judge.behind(new FeederSpout(new Fields("word"))));
      try (var client = new NimbusClient(cluster.getDaemonConf(), "localhost", port, 10_000)) {
        assertThat(client.getClient().getTopologySummaries())
            .extracting(TopologySummary::get_name)
            .containsExactly("served");
        assertThatThrownBy(() -> client.getClient().activate("other"))
            .isInstanceOf(NotAliveException.class);
      }
    }
    new ServerSocket(port, 0, InetAddress.getLoopbackAddress()).close();
  }

  @Test
  void theRegistryGivesTheSameMeterForAName() {
    var registry = new StormMetricsRegistry();
    registry.registerMeter("calls").mark();
    registry.registerMeter("calls").mark();

    assertThat(registry.getMeter("calls").getCount()).isEqualTo(2);
    assertThat(registry.getMeter("other")).isNull();
  }

  @Test
  void simulatedTimeAloneTimesATreeOut() throws Exception {
    var tracker = new AckFailMapTracker();
    var feeder = new FeederSpout(new Fields("word"));
    feeder.setAckFailDelegate(tracker);
    try (LocalCluster cluster =
        new LocalCluster.Builder()
            .withSimulatedTime()
            .withDaemonConf(Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS, true)
            .build()) {
      cluster.submitTopology(
          "timeouts", Map.of(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS, 100), Judge.behind(feeder));
      feeder.feed(new Values("hold"), 1);
      feeder.feed(new Values("ack"), 2);
      feeder.feed(new Values("fail"), 3);
      cluster.advanceClusterTime(30);
      assertThat(tracker.isAcked(2)).isTrue();
      assertThat(tracker.isFailed(3)).isTrue();
      assertThat(tracker.isFailed(1)).isFalse();

      cluster.advanceClusterTime(200, 10);
      assertThat(tracker.isFailed(1)).isTrue();
    }
  }

  @Test
  void simulatedTimeBringsTicks() throws Exception {
    var captured = Testing.captureTopology(Judge.behind(new FeederSpout(new Fields("word"))));
    try (LocalCluster cluster = new LocalCluster.Builder().withSimulatedTime().build()) {
      cluster.submitTopology(
          "ticks", Map.of(Config.TOPOLOGY_TICK_TUPLE_FREQ_SECS, 60), captured.topology);
      cluster.advanceClusterTime(30);
      assertThat(Testing.readTuples(captured.capturer.getResults(), "judge")).isEmpty();
      cluster.advanceClusterTime(120);
      assertThat(Testing.readTuples(captured.capturer.getResults(), "judge")).hasSize(2);
    }
  }

  @Test
  void tridentAnswersThroughLocalDrpc() throws Exception {
    try (var cluster = new LocalCluster();
        var drpc = new LocalDRPC(cluster.getMetricRegistry())) {
      var feeder = new FeederBatchSpout(List.of("word"));
      var trident = new TridentTopology();
      TridentState counts =
          trident
              .newStream("words", feeder)
              .groupBy(new Fields("word"))
              .persistentAggregate(new MemoryMapState.Factory(), new Count(), new Fields("n"))
              .parallelismHint(3);
      trident
          .newDRPCStream("count", drpc)
          .groupBy(new Fields("args"))
          .stateQuery(counts, new Fields("args"), new MapGet(), new Fields("n"));
      cluster.submitTopology("trident", new Config(), trident.build());

      feeder.feed(List.of(new Values("a"), new Values("b"), new Values("a")));
      assertThat(drpc.execute("count", "a")).isEqualTo("[[\"a\",2]]");
      feeder.feed(List.of(new Values("a")));
      assertThat(drpc.execute("count", "a")).isEqualTo("[[\"a\",3]]");
    }
  }

  @Test
  void stormSubmitterAndNimbusClientReachAnOpenCluster(@TempDir Path folder) throws Exception {
    Path jar = folder.resolve("empty.jar");
    FileSystems.newFileSystem(jar, Map.of("create", "true")).close();
    System.setProperty("storm.jar", jar.toString());
    var feeder = new FeederSpout(new Fields("word"));
    try (var cluster = new LocalCluster()) {
      Map<String, Object> conf =
          Map.of(Config.TOPOLOGY_STATS_SAMPLE_RATE, 1.0, Config.EXECUTOR_METRICS_FREQUENCY_SECS, 1);
      StormSubmitter.submitTopology("submitted", conf, Judge.behind(feeder));
      List.of("ack", "ack", "fail").forEach(word -> feeder.feed(new Values(word)));
      try (var client = NimbusClient.Builder.withConf(Utils.readStormConfig()).build()) {
        String id = client.getClient().getTopologySummaryByName("submitted").get_id();
        await()
            .untilAsserted(
                () -> {
                  TopologyStats stats =
                      client
                          .getClient()
                          .getTopologyPageInfo(id, ":all-time", false)
                          .get_topology_stats();
                  assertThat(stats.get_window_to_acked()).containsEntry(":all-time", 2L);
                  assertThat(stats.get_window_to_failed()).containsEntry(":all-time", 1L);
                });
      }
    }
  }
}
