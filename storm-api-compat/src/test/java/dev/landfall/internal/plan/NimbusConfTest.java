package dev.landfall.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.StormSubmitter;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.SubmitOptions;
import org.apache.storm.generated.TopologyInitialStatus;
import org.apache.storm.security.serialization.BlowfishTupleSerializer;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;

class NimbusConfTest {
  private static final String SCHEDULER =
      "org.apache.storm.scheduler.resource.ResourceAwareScheduler";
  private static final String PAYLOAD = Config.STORM_ZOOKEEPER_TOPOLOGY_AUTH_PAYLOAD;

  private static Map<String, Object> settle(Map<String, Object> cluster, Map<String, Object> conf)
      throws InvalidTopologyException {
    var builder = new TopologyBuilder();
    builder.setSpout("spout", new TestWordSpout(), 4).setMemoryLoad(512);
    Map<String, Object> clusterConf = Utils.merge(Utils.readDefaultConfig(), cluster);
    Map<String, Object> sent =
        Utils.merge(
            conf, StormSubmitter.prepareZookeeperAuthentication(Utils.merge(clusterConf, conf)));
    return Submission.ofRequest(
            "t",
            clusterConf,
            sent,
            builder.createTopology(),
            new SubmitOptions(TopologyInitialStatus.ACTIVE))
        .conf();
  }

  @Test
  void onlyTheClusterChoosesTheScheduler() throws Exception {
    Map<String, Object> scheduler = Map.of("storm.scheduler", SCHEDULER);

    assertThat(settle(scheduler, Map.of())).containsEntry(Config.TOPOLOGY_ACKER_EXECUTORS, 3);
    assertThat(settle(Map.of(), scheduler)).containsEntry(Config.TOPOLOGY_ACKER_EXECUTORS, null);
  }

  @Test
  void eventLoggersThatFollowTheWorkersFollowTheEstimate() throws Exception {
    var conf = new Config();
    conf.put(Config.TOPOLOGY_EVENTLOGGER_EXECUTORS, null);

    assertThat(settle(Map.of("storm.scheduler", SCHEDULER), conf))
        .containsEntry(Config.TOPOLOGY_EVENTLOGGER_EXECUTORS, 3);
  }

  @Test
  void systemReportersJoinTheTopologysOwn() throws Exception {
    Map<String, Object> system = Map.of("class", "System");
    Map<String, Object> own = Map.of("class", "Own");

    assertThat(
            settle(
                Map.of(Config.STORM_TOPOLOGY_METRICS_SYSTEM_REPORTERS, List.of(system)),
                Map.of(Config.TOPOLOGY_METRICS_REPORTERS, List.of(own))))
        .containsEntry(Config.TOPOLOGY_METRICS_REPORTERS, List.of(own, system));
  }

  @Test
  void theSubmittersHostNameDoesNotTravel() throws Exception {
    assertThat(settle(Map.of(Config.STORM_LOCAL_HOSTNAME, "laptop"), Map.of()))
        .doesNotContainKey(Config.STORM_LOCAL_HOSTNAME);
  }

  @Test
  void aChosenSecretReachesTheTasksWhereverItIsSet() throws Exception {
    assertThat(settle(Map.of(), Map.of(PAYLOAD, "trident:secret")))
        .containsEntry(PAYLOAD, "trident:secret");
    // Storm logs the secret that it has made up, and a user may go on with that.
    String logged = "-8723402938472398472:1239847123984712398";
    assertThat(settle(Map.of(PAYLOAD, logged), Map.of())).containsEntry(PAYLOAD, logged);
  }

  @Test
  void aMadeUpSecretIsOnlyForAZooKeeperThatIsKnownToBeSecure() throws Exception {
    assertThat(settle(Map.of(), Map.of()))
        .doesNotContainKeys(PAYLOAD, Config.STORM_ZOOKEEPER_TOPOLOGY_AUTH_SCHEME);
    assertThat(
            settle(
                Map.of(
                    Config.STORM_ZOOKEEPER_AUTH_SCHEME,
                    "digest",
                    Config.STORM_ZOOKEEPER_SUPERACL,
                    "sasl:nimbus"),
                Map.of()))
        .containsKey(PAYLOAD);
  }

  @Test
  void theEncryptingSerializerKeepsAMadeUpSecretAsItsKey() throws Exception {
    assertThat(
            settle(
                Map.of(),
                Map.of(Config.TOPOLOGY_TUPLE_SERIALIZER, BlowfishTupleSerializer.class.getName())))
        .containsKey(PAYLOAD)
        .doesNotContainKey(Config.STORM_ZOOKEEPER_TOPOLOGY_AUTH_SCHEME);
  }
}
