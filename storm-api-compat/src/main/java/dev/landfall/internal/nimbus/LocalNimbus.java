package dev.landfall.internal.nimbus;

import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.launch.Launch;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.Submission;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.generated.ClusterSummary;
import org.apache.storm.generated.GetInfoOptions;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.NimbusSummary;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.SubmitOptions;
import org.apache.storm.generated.TopologyInfo;
import org.apache.storm.generated.TopologyInitialStatus;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;
import org.apache.storm.utils.VersionInfo;
import org.apache.storm.utils.WrappedAlreadyAliveException;
import org.apache.storm.utils.WrappedNotAliveException;

/**
 * The calls of {@link Nimbus.Iface} that Landfall answers; see {@link NimbusProxy}. Thread safe.
 */
final class LocalNimbus {
  private final Engine engine;
  private final Map<String, Object> conf;
  private final Consumer<Launch> listener;
  private final Map<String, Launch> byName = new ConcurrentHashMap<>();
  private boolean isShutDown;

  LocalNimbus(Engine engine, Map<String, Object> conf, Consumer<Launch> listener) {
    this.engine = engine;
    this.conf = conf;
    this.listener = listener;
  }

  public boolean isTopologyNameAllowed(String name) {
    return running().noneMatch(launch -> launch.plan().submission().name().equals(name));
  }

  /** The jar is on the class path already, so the upload is dropped. */
  public String beginFileUpload() {
    return "local";
  }

  public void uploadChunk(String location, ByteBuffer chunk) {}

  public void finishFileUpload(String location) {}

  public void submitTopology(String name, String jar, String confJson, StormTopology topology)
      throws TException {
    submitTopologyWithOpts(
        name, jar, confJson, topology, new SubmitOptions(TopologyInitialStatus.ACTIVE));
  }

  public synchronized void submitTopologyWithOpts(
      String name, String jar, String confJson, StormTopology topology, SubmitOptions options)
      throws TException {
    if (isShutDown) {
      throw new IllegalStateException(
          "Topology \""
              + name
              + "\" was submitted after the local run had ended. Raise --local-ttl.");
    }
    if (!isTopologyNameAllowed(name)) {
      throw new WrappedAlreadyAliveException(name + " is already alive");
    }
    Plan plan =
        Plan.of(
            Submission.accept(
                name, Utils.merge(conf, Utils.parseJson(confJson)), topology, options));
    Launch launch = Launch.start(plan, () -> engine.start(plan));
    byName.put(name, launch);
    listener.accept(launch);
  }

  public void killTopology(String name) throws NotAliveException {
    killTopologyWithOpts(name, new KillOptions());
  }

  public void killTopologyWithOpts(String name, KillOptions options) throws NotAliveException {
    Launch launch = named(name);
    int seconds =
        options.is_set_wait_secs()
            ? options.get_wait_secs()
            : ObjectReader.getInt(
                launch.plan().submission().conf().get(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS));
    launch.kill(Duration.ofSeconds(seconds));
  }

  public void activate(String name) throws NotAliveException {
    named(name).activate();
  }

  public void deactivate(String name) throws NotAliveException {
    named(name).deactivate();
  }

  public String getNimbusConf() {
    return JSONValue.toJSONString(conf);
  }

  public NimbusSummary getLeader() {
    return new NimbusSummary(
        "localhost",
        ObjectReader.getInt(conf.get(Config.NIMBUS_THRIFT_PORT)),
        0,
        true,
        VersionInfo.getVersion());
  }

  public ClusterSummary getClusterInfo() {
    return new ClusterSummary(List.of(), getTopologySummaries(), List.of(getLeader()));
  }

  public List<TopologySummary> getTopologySummaries() {
    return running().map(Descriptions::summary).collect(Collectors.toCollection(ArrayList::new));
  }

  public TopologySummary getTopologySummary(String id) throws NotAliveException {
    return Descriptions.summary(withId(id));
  }

  public TopologySummary getTopologySummaryByName(String name) throws NotAliveException {
    return Descriptions.summary(named(name));
  }

  public TopologyInfo getTopologyInfo(String id) throws NotAliveException {
    return Descriptions.info(withId(id));
  }

  public TopologyInfo getTopologyInfoWithOpts(String id, GetInfoOptions options)
      throws NotAliveException {
    return getTopologyInfo(id);
  }

  public TopologyInfo getTopologyInfoByName(String name) throws NotAliveException {
    return Descriptions.info(named(name));
  }

  public TopologyInfo getTopologyInfoByNameWithOpts(String name, GetInfoOptions options)
      throws NotAliveException {
    return getTopologyInfoByName(name);
  }

  public String getTopologyConf(String id) throws NotAliveException {
    return withId(id).plan().submission().confJson();
  }

  public StormTopology getTopology(String id) throws NotAliveException {
    return withId(id).plan().submission().systemTopology().deepCopy();
  }

  public StormTopology getUserTopology(String id) throws NotAliveException {
    return withId(id).plan().submission().userTopology().deepCopy();
  }

  synchronized void shutDown() {
    isShutDown = true;
    byName.values().forEach(Launch::drainAndShutDown);
    byName.values().forEach(launch -> launch.termination().exceptionally(failure -> null).join());
  }

  private Stream<Launch> running() {
    return byName.values().stream().filter(launch -> !launch.termination().isDone());
  }

  private Launch named(String name) throws NotAliveException {
    return find(name, launch -> launch.plan().submission().name());
  }

  private Launch withId(String id) throws NotAliveException {
    return find(id, Launch::id);
  }

  private Launch find(String wanted, Function<Launch, String> key) throws NotAliveException {
    return running()
        .filter(launch -> key.apply(launch).equals(wanted))
        .findFirst()
        .orElseThrow(() -> new WrappedNotAliveException(wanted + " is not alive"));
  }
}
