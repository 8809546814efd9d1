package dev.landfall.cluster.internal.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.landfall.cluster.internal.client.JobJars;
import dev.landfall.internal.nimbus.ThriftCodec;
import dev.landfall.internal.plan.Submission;
import java.net.URI;
import java.net.URL;
import java.time.Duration;
import java.util.Map;
import org.apache.flink.api.common.JobID;
import org.apache.flink.client.program.rest.RestClusterClient;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.storm.Config;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.TopologyInfo;
import org.apache.storm.testing.TestGlobalCount;
import org.apache.storm.testing.TestWordCounter;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Restores savepoints of jobs that were packaged from this topology. Version 1 is of the first
 * release (commit fa93062), in its two layouts, and version 2 has workers as processes. Every later
 * release must open them, so they are never written again.
 */
@Timeout(120)
class ReleasedSavepointsIT {
  private static MiniCluster cluster;
  private static RestClusterClient<String> client;

  @BeforeAll
  static void startCluster() throws Exception {
    Configuration conf =
        Configuration.fromMap(
            Map.of(
                "rest.address", "127.0.0.1",
                "rest.bind-address", "127.0.0.1",
                "rest.bind-port", "0",
                "jobmanager.bind-host", "127.0.0.1",
                "taskmanager.host", "127.0.0.1",
                "taskmanager.bind-host", "127.0.0.1"));
    cluster =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(conf)
                .setNumSlotsPerTaskManager(2)
                .build());
    cluster.start();
    URI address = cluster.getRestAddress().get();
    client = new RestClusterClient<>(conf.clone().set(RestOptions.PORT, address.getPort()), "test");
  }

  @AfterAll
  static void stopCluster() throws Exception {
    client.close();
    cluster.close();
  }

  /** The topology was deactivated, but commands to the old job do not bind a new one. */
  @ParameterizedTest
  @CsvSource({
    "flink, pinned-1, 1",
    "flink, spread-1, 2",
    "flink, 2, 2",
    "beam, pinned-1, 1",
    "beam, spread-1, 2",
    "beam, 2, 2"
  })
  void theSameTopologyStartsActiveAndRuns(String engine, String version, int workers)
      throws Exception {
    Map<String, Object> conf =
        Utils.merge(JobJars.QUICK_WORKERS, Map.of(Config.TOPOLOGY_WORKERS, workers));
    Submission submission = Submission.of("words", conf, words());

    URL savepoint = getClass().getResource("/savepoints/%s-%s".formatted(engine, version));
    StreamGraph graph =
        JobJars.packagedJob(
            submission,
            engine,
            Map.of(
                RestartStrategyOptions.RESTART_STRATEGY.key(),
                "none",
                StateRecoveryOptions.SAVEPOINT_PATH.key(),
                savepoint.toString()));

    JobID job = cluster.submitJob(graph).get().getJobID();
    var end = cluster.requestJobResult(job);
    try {
      Nimbus.Iface nimbus = ThriftCodec.client(call -> send(job, call));
      await()
          .atMost(Duration.ofSeconds(60))
          .failFast(
              () ->
                  end.isDone()
                      && end.get().toJobExecutionResult(getClass().getClassLoader()) != null)
          .ignoreExceptions() // The job takes no calls while it starts.
          .until(() -> hasReachedTheLastBolt(nimbus.getTopologyInfoByName("words")));

      assertThat(nimbus.getTopologyInfoByName("words").get_status()).isEqualTo("ACTIVE");
      var checkpoints = cluster.getArchivedExecutionGraph(job).get().getCheckpointStatsSnapshot();
      assertThat(checkpoints.getCounts().getNumberOfRestoredCheckpoints()).isOne();
    } finally {
      if (!end.isDone()) {
        cluster.cancelJob(job).get();
      }
      end.get();
    }
  }

  private static StormTopology words() {
    var builder = new TopologyBuilder();
    builder.setSpout("words", new TestWordSpout(), 1);
    builder.setBolt("count", new TestWordCounter(), 2).fieldsGrouping("words", new Fields("word"));
    builder.setBolt("total", new TestGlobalCount(), 1).globalGrouping("count");
    return builder.createTopology();
  }

  private static byte[] send(JobID job, byte[] call) {
    return ((Call)
            client.sendCoordinationRequest(job, Call.OPERATORS.get(0), new Call(call)).join())
        .bytes();
  }

  private static boolean hasReachedTheLastBolt(TopologyInfo topology) {
    return topology.get_executors().stream()
        .filter(executor -> executor.get_component_id().equals("total") && executor.is_set_stats())
        .map(executor -> executor.get_stats().get_specific().get_bolt().get_executed())
        .flatMap(byWindow -> byWindow.get(":all-time").values().stream())
        .anyMatch(executed -> executed > 0);
  }
}
