package dev.landfall.internal.nimbus;

import dev.landfall.internal.launch.Launch;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.storm.Config;
import org.apache.storm.generated.ClusterSummary;
import org.apache.storm.generated.ComponentPageInfo;
import org.apache.storm.generated.GetInfoOptions;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.NimbusSummary;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.SubmitOptions;
import org.apache.storm.generated.TopologyInfo;
import org.apache.storm.generated.TopologyInitialStatus;
import org.apache.storm.generated.TopologyPageInfo;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;
import org.apache.storm.utils.VersionInfo;
import org.jspecify.annotations.Nullable;

/** Nimbus for the topologies of a {@link LocalSite}. Thread safe. */
public class LocalNimbus extends RefusingNimbus {
  protected final LocalSite site;

  protected LocalNimbus(LocalSite site) {
    this.site = site;
  }

  @Override
  public boolean isTopologyNameAllowed(String name) throws TException {
    return site.isFree(name);
  }

  /** The jar is on the class path already, so the upload is dropped. */
  @Override
  public String beginFileUpload() throws TException {
    return "local";
  }

  @Override
  public void uploadChunk(String location, ByteBuffer chunk) throws TException {}

  @Override
  public void finishFileUpload(String location) throws TException {}

  @Override
  public void submitTopology(String name, String jar, String confJson, StormTopology topology)
      throws TException {
    submitTopologyWithOpts(
        name, jar, confJson, topology, new SubmitOptions(TopologyInitialStatus.ACTIVE));
  }

  @Override
  public void submitTopologyWithOpts(
      String name, String jar, String confJson, StormTopology topology, SubmitOptions options)
      throws TException {
    site.submit(name, Utils.parseJson(confJson), topology, options);
  }

  @Override
  public void killTopology(String name) throws TException {
    killTopologyWithOpts(name, new KillOptions());
  }

  @Override
  public void killTopologyWithOpts(String name, KillOptions options) throws TException {
    Launch launch = site.named(name);
    int seconds =
        options.is_set_wait_secs()
            ? options.get_wait_secs()
            : ObjectReader.getInt(
                launch.plan().submission().conf().get(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS));
    launch.kill(Duration.ofSeconds(seconds));
  }

  @Override
  public void activate(String name) throws TException {
    site.named(name).activate();
  }

  @Override
  public void deactivate(String name) throws TException {
    site.named(name).deactivate();
  }

  @Override
  public String getNimbusConf() throws TException {
    return JSONValue.toJSONString(site.conf());
  }

  @Override
  public NimbusSummary getLeader() throws TException {
    return new NimbusSummary(
        "localhost",
        ObjectReader.getInt(site.conf().get(Config.NIMBUS_THRIFT_PORT)),
        0,
        true,
        VersionInfo.getVersion());
  }

  @Override
  public ClusterSummary getClusterInfo() throws TException {
    return new ClusterSummary(List.of(), getTopologySummaries(), List.of(getLeader()));
  }

  @Override
  public List<TopologySummary> getTopologySummaries() throws TException {
    return site.running().stream()
        .map(Descriptions::summary)
        .collect(Collectors.toCollection(ArrayList::new));
  }

  @Override
  public TopologySummary getTopologySummary(String id) throws TException {
    return Descriptions.summary(site.withId(id));
  }

  @Override
  public TopologySummary getTopologySummaryByName(String name) throws TException {
    return Descriptions.summary(site.named(name));
  }

  @Override
  public TopologyInfo getTopologyInfo(String id) throws TException {
    return Descriptions.info(site.withId(id));
  }

  @Override
  public TopologyInfo getTopologyInfoWithOpts(String id, GetInfoOptions options) throws TException {
    return Descriptions.info(site.withId(id), options);
  }

  @Override
  public TopologyInfo getTopologyInfoByName(String name) throws TException {
    return Descriptions.info(site.named(name));
  }

  @Override
  public TopologyInfo getTopologyInfoByNameWithOpts(String name, GetInfoOptions options)
      throws TException {
    return Descriptions.info(site.named(name), options);
  }

  @Override
  public TopologyPageInfo getTopologyPageInfo(
      String id, @Nullable String window, boolean includesSystem) throws TException {
    return new Pages(site.withId(id), window, includesSystem).topology();
  }

  @Override
  public ComponentPageInfo getComponentPageInfo(
      String id, String component, @Nullable String window, boolean includesSystem)
      throws TException {
    return new Pages(site.withId(id), window, includesSystem).component(component);
  }

  @Override
  public String getTopologyConf(String id) throws TException {
    return site.withId(id).plan().submission().confJson();
  }

  @Override
  public StormTopology getTopology(String id) throws TException {
    return site.withId(id).plan().submission().systemTopology().deepCopy();
  }

  @Override
  public StormTopology getUserTopology(String id) throws TException {
    return site.withId(id).plan().submission().userTopology().deepCopy();
  }
}
