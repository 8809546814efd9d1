package dev.landfall.internal.nimbus;

import dev.landfall.internal.drpc.DrpcService;
import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.launch.LaunchedTopology;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.apache.storm.utils.DRPCClient;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends this JVM's {@code StormSubmitter}, {@code NimbusClient} and {@code DRPCClient} calls to an
 * engine in it, as {@code storm local} does. A {@code LocalCluster} that the program makes runs on
 * that engine too.
 */
public final class LocalMode implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(LocalMode.class);
  private static volatile @Nullable LocalMode installed;
  private static volatile boolean isForbidden;

  private final Engine engine;
  private final Map<String, Object> defaults;
  private final Consumer<LaunchedTopology> listener;
  private final List<InProcessCluster> clusters = new CopyOnWriteArrayList<>();
  private final LocalNimbus nimbus;

  private LocalMode(
      Engine engine,
      Map<String, Object> defaults,
      Map<String, Object> daemonConf,
      Consumer<LaunchedTopology> listener)
      throws IOException, InterruptedException {
    this.engine = engine;
    this.defaults = defaults;
    this.listener = listener;
    nimbus = new LocalNimbus(add(daemonConf));
  }

  /**
   * Takes over Nimbus for good. If the override were closed, a later call, such as one from a
   * shutdown hook, would go to the real Nimbus of storm.yaml.
   *
   * @param defaults for every cluster in this JVM
   * @param daemonConf for the one that {@code StormSubmitter} reaches
   * @param listener is told of each topology once it runs
   */
  public static LocalMode install(
      Engine engine,
      Map<String, Object> defaults,
      Map<String, Object> daemonConf,
      Consumer<LaunchedTopology> listener)
      throws IOException, InterruptedException {
    LocalMode mode = new LocalMode(engine, defaults, daemonConf, listener);
    installed = mode;
    var unusedNimbus = new NimbusClient.LocalOverride(mode.nimbus);
    var unusedDrpc = new DRPCClient.LocalOverride(new DrpcService());
    return mode;
  }

  /** For a program whose topologies are meant for a cluster. */
  public static void forbid() {
    isForbidden = true;
  }

  /**
   * Starts the cluster behind a {@code LocalCluster}. Outside {@code landfall local}, it takes the
   * engine from the class path.
   */
  public static InProcessCluster startCluster(Map<String, Object> daemonConf)
      throws IOException, InterruptedException {
    if (isForbidden) {
      throw new Unsupported(
          "LocalCluster in this command",
          "Use 'landfall local', or give main the arguments with which it calls StormSubmitter.");
    }
    LocalMode mode = installed;
    return mode != null
        ? mode.add(daemonConf)
        : new InProcessCluster(
            Engine.chosenBy(Utils.merge(Utils.readStormConfig(), daemonConf)),
            daemonConf,
            LocalMode::logFailure);
  }

  /**
   * Call it when a {@code LocalCluster} has closed. Under {@code landfall local}, Nimbus's calls go
   * to the command's own cluster again, and the command reports failures. Otherwise this throws the
   * failure of a topology, if one has failed.
   */
  public static void leave(InProcessCluster cluster, NimbusClient.LocalOverride override)
      throws Exception {
    LocalMode mode = installed;
    if (mode != null) {
      var unused = new NimbusClient.LocalOverride(mode.nimbus);
    } else {
      override.close();
      cluster.throwIfFailed();
    }
  }

  /** Closes all clusters. */
  @Override
  public void close() throws IOException {
    for (InProcessCluster cluster : clusters) {
      cluster.close();
    }
  }

  private InProcessCluster add(Map<String, Object> daemonConf)
      throws IOException, InterruptedException {
    InProcessCluster cluster =
        new InProcessCluster(engine, Utils.merge(defaults, daemonConf), listener);
    clusters.add(cluster);
    return cluster;
  }

  /** A test may be waiting for the topology, and never come to close the cluster. */
  private static void logFailure(LaunchedTopology launch) {
    var unused =
        launch
            .termination()
            .exceptionally(
                failure -> {
                  LOG.error("Topology {} has failed", launch.id(), failure);
                  return null;
                });
  }
}
