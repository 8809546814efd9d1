package dev.landfall.localcluster;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.landfall.TopologyFailedException;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.LocalCluster;
import org.apache.storm.security.auth.digest.DigestSaslTransportPlugin;
import org.apache.storm.spout.ShellSpout;
import org.apache.storm.testing.FeederSpout;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Test;

/** Where Storm would exit the JVM, or has a daemon to ask. */
class FailuresTest {
  @Test
  void closeThrowsWhatABoltThrew() throws Exception {
    var feeder = new FeederSpout(new Fields("word"));
    var cluster = new LocalCluster();
    cluster.submitTopology("throws", new Config(), Judge.behind(feeder));
    feeder.feed(new Values("throw"));
    await().until(() -> cluster.getTopologySummaries().isEmpty());

    assertThatThrownBy(cluster::close)
        .isInstanceOf(TopologyFailedException.class)
        .hasMessageContaining("Bolt \"judge\"")
        .hasRootCauseMessage("Thrown on purpose");
  }

  @Test
  void aSubprocessThatHangsFailsItsTaskAndIsKilled() throws Exception {
    String script = "trap '' TERM; printf '{\"pid\":%d}\\nend\\n' $$; sleep 600; true";
    var cluster = new LocalCluster();
    cluster.submitTopology(
        "hangs",
        Map.of(Config.TOPOLOGY_SUBPROCESS_TIMEOUT_SECS, 2),
        Judge.behind(new Shell("sh", "-c", script)));
    List<ProcessHandle> processes =
        await()
            .until(
                () -> ProcessHandle.current().descendants().toList(), found -> found.size() == 2);
    await().until(() -> cluster.getTopologySummaries().isEmpty());

    assertThatThrownBy(cluster::close)
        .hasMessageContaining("Spout \"spout\"")
        .hasStackTraceContaining("subprocess heartbeat timeout");
    // A process that nobody has reaped yet counts as alive, but has no command.
    await().until(() -> processes.stream().allMatch(each -> each.info().command().isEmpty()));
  }

  @Test
  void whatIsNotOfferedThrowsWithItsNameAndTheReason() throws Exception {
    assertThatThrownBy(() -> new LocalCluster.Builder().withNimbusWrapper(nimbus -> nimbus))
        .isInstanceOf(UnsupportedOperationException.class)
        .hasMessageContainingAll("withNimbusWrapper", "daemons do not run");
    try (var cluster = new LocalCluster()) {
      assertThatThrownBy(() -> cluster.killSupervisor("any"))
          .hasMessageContainingAll("killSupervisor", "daemons do not run");
      assertThatThrownBy(() -> cluster.addSupervisor(2, "any"))
          .hasMessageContainingAll("addSupervisor", "daemons do not run");
      assertThatThrownBy(cluster::getThriftServerPort).hasMessageContaining("withNimbusDaemon");
      assertThatThrownBy(() -> cluster.getLogConfig("any"))
          .hasMessageContainingAll("getLogConfig", "log levels of its JVM");
    }
    assertThatThrownBy(() -> new LocalCluster.Builder().withPortsPerSupervisor(0))
        .hasMessageContaining("withPortsPerSupervisor(0)");
  }

  @Test
  void theThriftServerDoesNotPretendToAuthenticate() {
    var builder =
        new LocalCluster.Builder()
            .withNimbusDaemon()
            .withDaemonConf(Config.NIMBUS_THRIFT_PORT, 0)
            .withDaemonConf(
                Config.STORM_THRIFT_TRANSPORT_PLUGIN, DigestSaslTransportPlugin.class.getName());

    assertThatThrownBy(builder::build)
        .isInstanceOf(UnsupportedOperationException.class)
        .hasMessageContainingAll("withNimbusDaemon", "DigestSaslTransportPlugin");
  }

  private static final class Shell extends ShellSpout implements IRichSpout {
    Shell(String... command) {
      super(command);
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("word"));
    }

    @Override
    public Map<String, Object> getComponentConfiguration() {
      return null;
    }
  }
}
