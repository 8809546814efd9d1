package dev.landfall.internal.nimbus;

import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.launch.Launch;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.storm.Config;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Sends this JVM's {@code StormSubmitter} and {@code NimbusClient} calls to an engine in it. */
public final class LocalMode implements Closeable {
  private final @Nullable LocalZooKeeper ownZooKeeper;
  private final LocalNimbus nimbus;

  /**
   * Takes over Nimbus for good: were the override closed, a later call, from a shutdown hook say,
   * would go to the real Nimbus of storm.yaml.
   *
   * @param zooKeeper the user's ZooKeeper, or null to start one
   * @param listener is told of each topology once it runs
   */
  public LocalMode(Engine engine, @Nullable InetSocketAddress zooKeeper, Consumer<Launch> listener)
      throws IOException, InterruptedException {
    Map<String, Object> conf = Utils.readStormConfig();
    conf.put(Config.STORM_CLUSTER_MODE, "local");
    conf.put(Config.TOPOLOGY_SKIP_MISSING_KRYO_REGISTRATIONS, true);
    conf.put(Config.TOPOLOGY_TRIDENT_BATCH_EMIT_INTERVAL_MILLIS, 50);
    conf.put(Config.TOPOLOGY_MIN_REPLICATION_COUNT, 1);
    // Odd, but it is what storm local does.
    conf.put(Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS, zooKeeper != null);
    if (zooKeeper == null) {
      ownZooKeeper = new LocalZooKeeper();
      conf.put(Config.STORM_ZOOKEEPER_SERVERS, List.of("localhost"));
      conf.put(Config.STORM_ZOOKEEPER_PORT, ownZooKeeper.port());
    } else {
      ownZooKeeper = null;
      conf.put(Config.STORM_ZOOKEEPER_SERVERS, List.of(zooKeeper.getHostString()));
      conf.put(Config.STORM_ZOOKEEPER_PORT, zooKeeper.getPort());
    }
    nimbus = new LocalNimbus(engine, conf, listener);
    var unused = new NimbusClient.LocalOverride(NimbusProxy.of(nimbus));
  }

  /** Drains and shuts down all topologies. Each one's termination tells how it ended. */
  @Override
  public void close() throws IOException {
    nimbus.shutDown();
    if (ownZooKeeper != null) {
      ownZooKeeper.close();
    }
  }
}
