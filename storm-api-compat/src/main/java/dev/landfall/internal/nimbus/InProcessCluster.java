package dev.landfall.internal.nimbus;

import dev.landfall.TopologyFailedException;
import dev.landfall.internal.blobstore.BlobFiles;
import dev.landfall.internal.blobstore.BlobRepository;
import dev.landfall.internal.blobstore.TemporaryBlobs;
import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.launch.LaunchedTopology;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.RunMode;
import dev.landfall.internal.plan.Submission;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.apache.storm.Config;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.SubmitOptions;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Utils;
import org.apache.storm.utils.WrappedAlreadyAliveException;
import org.jspecify.annotations.Nullable;

/** One local cluster: an engine, a conf, a ZooKeeper, and the topologies on them. Thread safe. */
public final class InProcessCluster implements Closeable {
  private final Engine engine;
  private final Map<String, Object> conf;
  private final Consumer<LaunchedTopology> listener;
  private final @Nullable LocalZooKeeper ownZooKeeper;
  private final List<LaunchedTopology> launches = new CopyOnWriteArrayList<>();
  private final TemporaryBlobs blobs = new TemporaryBlobs();
  private boolean isClosed;

  /**
   * @param daemonConf lies over storm.yaml and local mode's defaults. Unless it names a ZooKeeper,
   *     one is started.
   * @param listener is told of each topology once it runs
   */
  InProcessCluster(
      Engine engine, Map<String, Object> daemonConf, Consumer<LaunchedTopology> listener)
      throws IOException, InterruptedException {
    this.engine = engine;
    this.listener = listener;
    conf = Utils.readStormConfig();
    conf.put(Config.STORM_CLUSTER_MODE, "local");
    conf.put(Config.TOPOLOGY_SKIP_MISSING_KRYO_REGISTRATIONS, true);
    conf.put(Config.TOPOLOGY_TRIDENT_BATCH_EMIT_INTERVAL_MILLIS, 50);
    conf.put(Config.TOPOLOGY_MIN_REPLICATION_COUNT, 1);
    conf.put(Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS, false);
    ownZooKeeper =
        daemonConf.containsKey(Config.STORM_ZOOKEEPER_SERVERS) ? null : new LocalZooKeeper();
    conf.putAll(daemonConf);
    if (ownZooKeeper != null) {
      conf.put(Config.STORM_ZOOKEEPER_SERVERS, List.of("localhost"));
      conf.put(Config.STORM_ZOOKEEPER_PORT, ownZooKeeper.port());
    }
  }

  /** Returns the daemon conf with which Storm's local mode uses the user's ZooKeeper. */
  public static Map<String, Object> confForZooKeeper(String host, long port) {
    return Map.of(
        Config.STORM_ZOOKEEPER_SERVERS,
        List.of(host),
        Config.STORM_ZOOKEEPER_PORT,
        port,
        Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS,
        true);
  }

  /** Returns a copy of the conf that lies under each topology's. */
  public Map<String, Object> conf() {
    return new HashMap<>(conf);
  }

  /**
   * Returns the store that the conf names if that is a folder of this machine, and else a temporary
   * one.
   */
  BlobRepository blobs() throws IOException {
    return conf.get(BlobFiles.SETTING) instanceof String folder && folder.matches("/.*|file:.*")
        ? new BlobRepository(new BlobFiles.Local(Path.of(folder.replaceFirst("^file:(//)?", ""))))
        : blobs.repository();
  }

  List<LaunchedTopology> running() {
    return launches.stream().filter(launch -> !launch.termination().isDone()).toList();
  }

  /** Throws the failure of the first topology that has one. */
  public void throwIfFailed() {
    launches.forEach(LaunchedTopology::throwIfFailed);
  }

  /**
   * Returns whether every topology became idle within {@code limit}, or throws the failure of one.
   */
  public boolean awaitIdle(Duration limit) {
    boolean areAllIdle =
        running().stream().filter(launch -> !launch.awaitIdle(limit)).toList().isEmpty();
    throwIfFailed();
    return areAllIdle;
  }

  private boolean isFree(String name) {
    return running().stream().noneMatch(launch -> launch.plan().submission().name().equals(name));
  }

  synchronized void submit(
      String name, Map<String, Object> topologyConf, StormTopology topology, SubmitOptions options)
      throws TException {
    if (isClosed) {
      throw new IllegalStateException(
          "Topology \""
              + name
              + "\" was submitted after the local cluster had been shut down. Submit it earlier, or raise --local-ttl.");
    }
    if (!isFree(name)) {
      throw new WrappedAlreadyAliveException(name + " is already alive");
    }
    Plan plan = Plan.of(Submission.ofRequest(name, conf, topologyConf, topology, options));
    LaunchedTopology launch = new LaunchedTopology(plan, new RunMode.Local());
    // A task may ask Nimbus about its own topology as soon as it runs.
    launches.add(launch);
    try {
      launch.start(() -> engine.start(plan));
    } catch (TopologyFailedException e) {
      launches.remove(launch);
      throw e;
    }
    listener.accept(launch);
  }

  /** Drains and shuts down all topologies. Each one's termination tells how it ended. */
  @Override
  public synchronized void close() throws IOException {
    if (isClosed) {
      return;
    }
    isClosed = true;
    launches.forEach(LaunchedTopology::drainAndShutDown);
    launches.forEach(launch -> launch.termination().exceptionally(failure -> null).join());
    blobs.close();
    if (ownZooKeeper != null) {
      ownZooKeeper.close();
    }
  }
}
