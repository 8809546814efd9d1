package dev.landfall.internal.nimbus;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.storm.Config;
import org.apache.storm.generated.ClusterSummary;
import org.apache.storm.generated.GetInfoOptions;
import org.apache.storm.generated.KillOptions;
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
import org.apache.storm.utils.VersionInfo;
import org.apache.storm.utils.WrappedNotAliveException;

/** The calls of Nimbus that follow from its other calls. */
public abstract class BaseNimbus extends BlobNimbus {
  /** Returns the settings that lie under each topology's. */
  protected abstract Map<String, Object> clusterConf();

  @Override
  public boolean isTopologyNameAllowed(String name) throws TException {
    return getTopologySummaries().stream().noneMatch(each -> each.get_name().equals(name));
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
  public void killTopology(String name) throws TException {
    killTopologyWithOpts(name, new KillOptions());
  }

  @Override
  public String getNimbusConf() throws TException {
    return JSONValue.toJSONString(clusterConf());
  }

  @Override
  public NimbusSummary getLeader() throws TException {
    return new NimbusSummary(
        "localhost",
        ObjectReader.getInt(clusterConf().get(Config.NIMBUS_THRIFT_PORT)),
        0,
        true,
        VersionInfo.getVersion());
  }

  @Override
  public ClusterSummary getClusterInfo() throws TException {
    return new ClusterSummary(List.of(), getTopologySummaries(), List.of(getLeader()));
  }

  @Override
  public TopologySummary getTopologySummary(String id) throws TException {
    return find(getTopologySummaries(), id, TopologySummary::get_id);
  }

  @Override
  public TopologySummary getTopologySummaryByName(String name) throws TException {
    return find(getTopologySummaries(), name, TopologySummary::get_name);
  }

  @Override
  public TopologyInfo getTopologyInfo(String id) throws TException {
    return getTopologyInfoWithOpts(id, new GetInfoOptions());
  }

  @Override
  public TopologyInfo getTopologyInfoByName(String name) throws TException {
    return getTopologyInfoByNameWithOpts(name, new GetInfoOptions());
  }

  @Override
  public TopologyInfo getTopologyInfoByNameWithOpts(String name, GetInfoOptions options)
      throws TException {
    return getTopologyInfoWithOpts(getTopologySummaryByName(name).get_id(), options);
  }

  protected static <T> T find(List<T> all, String wanted, Function<T, String> key)
      throws NotAliveException {
    return all.stream()
        .filter(each -> key.apply(each).equals(wanted))
        .findFirst()
        .orElseThrow(() -> new WrappedNotAliveException(wanted + " is not alive"));
  }
}
