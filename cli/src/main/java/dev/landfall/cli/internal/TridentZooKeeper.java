package dev.landfall.cli.internal;

import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.plan.Submission;
import dev.landfall.internal.remote.Cluster;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.storm.Config;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/** Trident keeps its transactions in ZooKeeper, and without one would only hang. */
final class TridentZooKeeper {
  private static final int CONNECT_MILLIS = 3000;

  private TridentZooKeeper() {}

  /** {@code mustAnswer} is for a topology that is about to start. */
  static void require(Submission submission, UserProgram program, boolean mustAnswer) {
    if (submission.userTopology().get_spouts().keySet().stream()
        .noneMatch(id -> id.startsWith("$mastercoord-"))) {
      return;
    }
    Map<String, Object> conf = submission.conf();
    boolean isOwn = conf.get(Config.TRANSACTIONAL_ZOOKEEPER_SERVERS) != null;
    Object servers =
        conf.get(isOwn ? Config.TRANSACTIONAL_ZOOKEEPER_SERVERS : Config.STORM_ZOOKEEPER_SERVERS);
    if (!isOwn
        && !program.sets(Config.STORM_ZOOKEEPER_SERVERS)
        && Objects.equals(servers, Utils.readDefaultConfig().get(Config.STORM_ZOOKEEPER_SERVERS))) {
      throw new Engine.Refusal(
          "Topology \"%s\" uses Trident, which needs a ZooKeeper. Name yours in %s."
              .formatted(submission.name(), Config.STORM_ZOOKEEPER_SERVERS));
    }
    int port =
        ObjectReader.getInt(
            conf.get(Config.TRANSACTIONAL_ZOOKEEPER_PORT),
            ObjectReader.getInt(conf.get(Config.STORM_ZOOKEEPER_PORT)));
    List<String> hosts = ObjectReader.getStrings(servers);
    if (mustAnswer
        && !Boolean.TRUE.equals(conf.get(Cluster.SKIP_CHECKS))
        && hosts.stream().noneMatch(host -> answers(host, port))) {
      throw new Engine.Refusal(
          "Topology \"%s\" uses Trident, but no ZooKeeper answers on port %d of %s. Start it, or add -c %s=true if only the cluster can reach it."
              .formatted(submission.name(), port, hosts, Cluster.SKIP_CHECKS));
    }
  }

  private static boolean answers(String host, int port) {
    try (Socket probe = new Socket()) {
      probe.connect(new InetSocketAddress(host, port), CONNECT_MILLIS);
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}
