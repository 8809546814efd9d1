package dev.landfall.cli.internal.program;

import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.plan.Submission;
import dev.landfall.internal.remote.RemoteCluster;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.storm.Config;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/**
 * The ZooKeeper in which Trident keeps its transactions. Without one, a Trident topology would
 * hang.
 *
 * @param isNamed is false if the hosts are only Storm's default
 */
public record TridentZooKeeper(List<String> hosts, int port, boolean isNamed) {
  private static final int CONNECT_MILLIS = 3000;

  /** Returns empty for a topology that needs none. */
  public static Optional<TridentZooKeeper> of(Submission submission, UserProgram program) {
    if (submission.userTopology().get_spouts().keySet().stream()
        .noneMatch(id -> id.startsWith("$mastercoord-"))) {
      return Optional.empty();
    }
    Map<String, Object> conf = submission.conf();
    boolean isOwn = conf.get(Config.TRANSACTIONAL_ZOOKEEPER_SERVERS) != null;
    Object servers =
        conf.get(isOwn ? Config.TRANSACTIONAL_ZOOKEEPER_SERVERS : Config.STORM_ZOOKEEPER_SERVERS);
    return Optional.of(
        new TridentZooKeeper(
            ObjectReader.getStrings(servers),
            ObjectReader.getInt(
                conf.get(Config.TRANSACTIONAL_ZOOKEEPER_PORT),
                ObjectReader.getInt(conf.get(Config.STORM_ZOOKEEPER_PORT))),
            isOwn
                || program.sets(Config.STORM_ZOOKEEPER_SERVERS)
                || !Objects.equals(
                    servers, Utils.readDefaultConfig().get(Config.STORM_ZOOKEEPER_SERVERS))));
  }

  /** Refuses the topology if no ZooKeeper is named, or if {@code mustAnswer} and none answers. */
  public void require(Submission submission, boolean mustAnswer) {
    if (!isNamed) {
      throw new Engine.Refusal(
          "Topology \"%s\" uses Trident, which needs a ZooKeeper. Name yours in %s."
              .formatted(submission.name(), Config.STORM_ZOOKEEPER_SERVERS));
    }
    if (mustAnswer
        && !Boolean.TRUE.equals(submission.conf().get(RemoteCluster.SKIP_CHECKS))
        && hosts.stream().noneMatch(this::answers)) {
      throw new Engine.Refusal(
          "Topology \"%s\" uses Trident, but no ZooKeeper answers on port %d of %s. Start it, or add -c %s=true if only the cluster can reach it."
              .formatted(submission.name(), port, hosts, RemoteCluster.SKIP_CHECKS));
    }
  }

  private boolean answers(String host) {
    try (Socket probe = new Socket()) {
      probe.connect(new InetSocketAddress(host, port), CONNECT_MILLIS);
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}
