package org.apache.storm;

import dev.landfall.TopologyFailedException;
import dev.landfall.internal.nimbus.InProcessCluster;
import dev.landfall.internal.nimbus.LocalMode;
import dev.landfall.internal.nimbus.LocalNimbus;
import dev.landfall.localcluster.internal.NimbusServer;
import dev.landfall.localcluster.internal.Tracking;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import org.apache.storm.blobstore.BlobStore;
import org.apache.storm.cluster.IStormClusterState;
import org.apache.storm.daemon.nimbus.Nimbus;
import org.apache.storm.daemon.supervisor.Supervisor;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.SubmitOptions;
import org.apache.storm.generated.TopologyInitialStatus;
import org.apache.storm.hooks.SubmitterHookException;
import org.apache.storm.metric.StormMetricsRegistry;
import org.apache.storm.nimbus.ILeaderElector;
import org.apache.storm.security.auth.IGroupMappingServiceProvider;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.testing.TrackedTopology;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.DRPCClient;
import org.apache.storm.utils.NimbusClient;
import org.apache.storm.utils.Time;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/**
 * Storm's local cluster, on the engine that the system property or setting {@code landfall.engine}
 * names: flink (the default), beam or beam-direct. While it is open, {@code StormSubmitter} and
 * {@code NimbusClient} reach it.
 *
 * <p>Where a task's exception makes Storm exit the JVM, it ends only that topology here, and the
 * next call that waits, or {@link #close}, throws a {@link TopologyFailedException}.
 */
@NullMarked
public class LocalCluster extends LocalNimbus implements ILocalClusterTrackedTopologyAware {
  /** Kills with no wait. */
  public static final KillOptions KILL_NOW = new KillOptions();

  /**
   * A spout that emits without end is never idle, and must not hold up each step of time for long.
   */
  private static final Duration FIRST_IDLE_WAIT = Duration.ofSeconds(2);

  private static final Duration LATER_IDLE_WAIT = Duration.ofMillis(20);

  static {
    KILL_NOW.set_wait_secs(0);
  }

  private final Time.@Nullable SimulatedTime time;
  private final @Nullable String trackId;
  private final NimbusClient.LocalOverride override;
  private final Nimbus nimbus = new Nimbus(cluster);
  private final StormMetricsRegistry metrics = new StormMetricsRegistry();
  private final @Nullable NimbusServer server;
  private final AtomicBoolean isClosed = new AtomicBoolean();

  /** Starts a cluster with message timeouts on. */
  public LocalCluster() throws Exception {
    this(new Builder().withDaemonConf(Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS, true));
  }

  /** Starts a cluster on that ZooKeeper, with message timeouts on. */
  public LocalCluster(String zkHost, Long zkPort) throws Exception {
    this(new Builder().withDaemonConf(InProcessCluster.confForZooKeeper(zkHost, zkPort)));
  }

  private LocalCluster(Builder builder) throws Exception {
    super(LocalMode.startCluster(builder.daemonConf));
    try {
      server = builder.servesThrift ? NimbusServer.start(nimbus, cluster.conf()) : null;
    } catch (TException | RuntimeException e) {
      cluster.close();
      throw e;
    }
    time = builder.simulatesTime ? new Time.SimulatedTime() : null;
    trackId = builder.trackId;
    if (trackId != null) {
      Tracking.begin(trackId, cluster);
    }
    override = new NimbusClient.LocalOverride(this);
  }

  /**
   * Calls {@code code} with a cluster and a DRPC server in place, and keeps them for {@code ttlSec}
   * more.
   */
  public static <T> T withLocalModeOverride(Callable<T> code, long ttlSec) throws Exception {
    return withLocalModeOverride(code, ttlSec, null);
  }

  /** The same, with settings for the cluster. */
  public static <T> T withLocalModeOverride(
      Callable<T> code, long ttlSec, @Nullable Map<String, Object> daemonConf) throws Exception {
    try (LocalCluster cluster = new Builder().withDaemonConf(daemonConf).build();
        LocalDRPC drpc = new LocalDRPC();
        DRPCClient.LocalOverride override = new DRPCClient.LocalOverride(drpc)) {
      T result = code.call();
      TimeUnit.SECONDS.sleep(ttlSec);
      return result;
    }
  }

  /** Returns a copy of the settings that lie under each topology's. */
  public Map<String, Object> getDaemonConf() {
    return cluster.conf();
  }

  @Override
  public LocalTopology submitTopology(String name, Map<String, Object> conf, StormTopology topology)
      throws TException {
    LocalTopology submitted =
        submitTopologyWithOpts(
            name, conf, topology, new SubmitOptions(TopologyInitialStatus.ACTIVE));
    if (Utils.getConfiguredClass(conf, Config.STORM_TOPOLOGY_SUBMISSION_NOTIFIER_PLUGIN)
        instanceof ISubmitterHook hook) {
      try {
        hook.notify(getTopologyInfoByName(name), conf, topology);
      } catch (IllegalAccessException e) {
        throw new SubmitterHookException(e);
      }
    }
    return submitted;
  }

  @Override
  public LocalTopology submitTopology(
      String name, Map<String, Object> conf, TrackedTopology topology) throws TException {
    return submitTopology(name, conf, topology.getTopology());
  }

  @Override
  public LocalTopology submitTopologyWithOpts(
      String name, Map<String, Object> conf, StormTopology topology, SubmitOptions options)
      throws TException {
    if (!Utils.isValidConf(conf)) {
      throw new IllegalArgumentException(
          "Topology conf is not json-serializable. Use only text, numbers, booleans, lists and maps.");
    }
    submitTopologyWithOpts(
        name, "", JSONValue.toJSONString(conf), Utils.addVersions(topology), options);
    return new LocalTopology(name, topology);
  }

  @Override
  public LocalTopology submitTopologyWithOpts(
      String name, Map<String, Object> conf, TrackedTopology topology, SubmitOptions options)
      throws TException {
    return submitTopologyWithOpts(name, conf, topology.getTopology(), options);
  }

  /** Waits until the tasks have done what is due, or for two seconds if tuples keep flowing. */
  public void waitForIdle() throws InterruptedException {
    waitForIdle(FIRST_IDLE_WAIT.toMillis());
  }

  /** Waits until the tasks have done what is due, or for that long if tuples keep flowing. */
  public void waitForIdle(long timeoutMs) throws InterruptedException {
    var unused = cluster.awaitIdle(Duration.ofMillis(timeoutMs));
  }

  @Override
  public void advanceClusterTime(int secs) throws InterruptedException {
    advanceClusterTime(secs, 1);
  }

  @Override
  public void advanceClusterTime(int secs, int stepSecs) throws InterruptedException {
    if (stepSecs < 1) {
      throw new IllegalArgumentException(
          "The step is " + stepSecs + " s. Give one of 1 s or more.");
    }
    boolean isIdle = cluster.awaitIdle(FIRST_IDLE_WAIT);
    for (int left = secs; left > 0; left -= stepSecs) {
      Time.advanceTimeSecs(Math.min(stepSecs, left));
      isIdle = cluster.awaitIdle(isIdle ? FIRST_IDLE_WAIT : LATER_IDLE_WAIT);
    }
  }

  @Override
  public @Nullable String getTrackedId() {
    return trackId;
  }

  @Override
  public IStormClusterState getClusterState() {
    throw refusal(
        "getClusterState",
        "No assignments or heartbeats are kept in ZooKeeper. Use getTopologyInfo.");
  }

  /** Returns the Nimbus of this cluster, which takes the calls that a client can make. */
  public Nimbus getNimbus() {
    return nimbus;
  }

  /** Returns the cluster's registry. It starts empty, since no daemon adds its meters. */
  public StormMetricsRegistry getMetricRegistry() {
    return metrics;
  }

  /** Is not offered. */
  public Supervisor getSupervisor(String id) {
    throw refusal("getSupervisor", DAEMONS);
  }

  /** Is not offered. */
  public Supervisor addSupervisor() throws Exception {
    return addSupervisor(null, null, null);
  }

  /** Is not offered. */
  public Supervisor addSupervisor(@Nullable Number ports) throws Exception {
    return addSupervisor(ports, null, null);
  }

  /** Is not offered. */
  public Supervisor addSupervisor(@Nullable Number ports, @Nullable String id) throws Exception {
    return addSupervisor(ports, null, id);
  }

  /** Is not offered. */
  public Supervisor addSupervisor(
      @Nullable Number ports, @Nullable Map<String, Object> conf, @Nullable String id)
      throws Exception {
    throw refusal("addSupervisor", DAEMONS);
  }

  /** Is not offered. */
  public void killSupervisor(String id) {
    throw refusal("killSupervisor", DAEMONS);
  }

  /** Returns the loopback port of a cluster that was built {@link Builder#withNimbusDaemon()}. */
  public int getThriftServerPort() {
    if (server == null) {
      throw new IllegalStateException(
          "The cluster has no Thrift server. Build it with withNimbusDaemon().");
    }
    return server.port();
  }

  /** Does what {@link #close} does. */
  @Override
  @SuppressWarnings("deprecation") // Old programs call it.
  public void shutdown() {
    try {
      close();
    } catch (Exception e) {
      throw Utils.wrapInRuntime(e);
    }
  }

  /** Gives tuples in flight up to five seconds, and shuts all topologies down. */
  @Override
  public void close() throws Exception {
    if (isClosed.getAndSet(true)) {
      return;
    }
    try (time;
        server) {
      cluster.close();
      if (trackId != null) {
        Tracking.end(trackId);
      }
      LocalMode.leave(cluster, override);
    }
  }

  /** Sets a cluster up. Message timeouts are off unless its conf turns them on. */
  public static class Builder {
    private Map<String, Object> daemonConf = new HashMap<>();
    private @Nullable String trackId;
    private boolean simulatesTime;
    private boolean servesThrift;

    /** Replaces the settings that lie under each topology's. */
    public Builder withDaemonConf(@Nullable Map<String, Object> conf) {
      if (conf != null) {
        daemonConf = new HashMap<>(conf);
      }
      return this;
    }

    /** Adds one such setting. */
    public Builder withDaemonConf(String key, Object value) {
      daemonConf.put(key, value);
      return this;
    }

    /** Has no effect: a topology gets the workers that it asks for. */
    public Builder withSupervisors(int supervisors) {
      return withSlots("withSupervisors", supervisors);
    }

    /** Has no effect: a topology gets the workers that it asks for. */
    public Builder withPortsPerSupervisor(int ports) {
      return withSlots("withPortsPerSupervisor", ports);
    }

    /** Has no effect: nothing listens on a worker's port. */
    public Builder withSupervisorSlotPortMin(@Nullable Number port) {
      return this;
    }

    /** Lets {@link LocalCluster#advanceClusterTime} alone move ticks, timeouts and {@link Time}. */
    public Builder withSimulatedTime() {
      return withSimulatedTime(true);
    }

    /** Turns simulated time on or off. */
    public Builder withSimulatedTime(boolean isOn) {
      simulatesTime = isOn;
      return this;
    }

    /** Prepares the cluster for a {@link TrackedTopology}. */
    public Builder withTracked() {
      return withTracked(Utils.uuid());
    }

    /** The same, under a given id; null turns tracking off. */
    public Builder withTracked(@Nullable String id) {
      trackId = id;
      return this;
    }

    /** Serves Nimbus's Thrift API at {@code nimbus.thrift.port}, on loopback only. */
    public Builder withNimbusDaemon() {
      return withNimbusDaemon(true);
    }

    /** Turns that server on or off. */
    public Builder withNimbusDaemon(@Nullable Boolean isOn) {
      servesThrift = Boolean.TRUE.equals(isOn);
      return this;
    }

    /** Is not offered. */
    public Builder withNimbusWrapper(UnaryOperator<Nimbus> wrapper) {
      throw refusal("withNimbusWrapper", DAEMONS);
    }

    /** Is not offered. */
    public Builder withBlobStore(BlobStore store) {
      throw refusal(
          "withBlobStore",
          "The cluster has a blob store of its own. Reach that through its Nimbus calls.");
    }

    /** Is not offered. */
    public Builder withClusterState(IStormClusterState state) {
      throw refusal("withClusterState", DAEMONS);
    }

    /** Is not offered. */
    public Builder withLeaderElector(ILeaderElector elector) {
      throw refusal("withLeaderElector", DAEMONS);
    }

    /** Is not offered. */
    public Builder withGroupMapper(IGroupMappingServiceProvider mapper) {
      throw refusal("withGroupMapper", DAEMONS);
    }

    /** Starts the cluster. */
    public LocalCluster build() throws Exception {
      return new LocalCluster(this);
    }

    private Builder withSlots(String call, int count) {
      if (count < 0) {
        throw new IllegalArgumentException(call + " got " + count + ". Give it a positive number.");
      }
      if (count == 0) {
        throw refusal(
            call + "(0)", "Nothing schedules, so a topology cannot be left waiting for a slot.");
      }
      return this;
    }
  }

  /** A submitted topology, which closing kills. */
  public class LocalTopology extends StormTopology implements ILocalTopology {
    private static final long serialVersionUID = 1L;

    private final String name;

    /** Copies {@code topology}. */
    public LocalTopology(String name, StormTopology topology) {
      super(topology);
      this.name = name;
    }

    @Override
    public void close() throws TException {
      cluster.throwIfFailed();
      killTopologyWithOpts(name, KILL_NOW);
    }
  }
}
