package dev.landfall.internal.nimbus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.internal.plan.Submission;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.trident.topology.state.TransactionalState;
import org.junit.jupiter.api.Test;

class TridentCredentialsTest {
  @Test
  void tridentReadsItsLockedNodesOnlyWithTheSameSecret() throws Exception {
    try (var zooKeeper = new LocalZooKeeper()) {
      TransactionalState first = open(zooKeeper, "trident:secret");
      first.setData("currtx", 7);
      first.close();

      TransactionalState again = open(zooKeeper, "trident:secret");
      assertThat(again.getData("currtx")).isEqualTo(7);
      again.close();

      assertThatThrownBy(
              () -> {
                TransactionalState stranger = open(zooKeeper, "trident:other");
                try {
                  stranger.getData("currtx");
                } finally {
                  stranger.close();
                }
              })
          .hasStackTraceContaining("NoAuth");
    }
  }

  private static TransactionalState open(LocalZooKeeper zooKeeper, String secret) throws Exception {
    var builder = new TopologyBuilder();
    builder.setSpout("spout", new TestWordSpout());
    Map<String, Object> conf =
        Map.of(
            Config.STORM_ZOOKEEPER_SERVERS, List.of("127.0.0.1"),
            Config.STORM_ZOOKEEPER_PORT, zooKeeper.port(),
            Config.STORM_ZOOKEEPER_TOPOLOGY_AUTH_PAYLOAD, secret);
    return TransactionalState.newCoordinatorState(
        Submission.of("t", conf, builder.createTopology()).conf(), "stream");
  }
}
