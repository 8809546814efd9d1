package dev.landfall.internal.nimbus;

import dev.landfall.internal.launch.TopologyHandle;
import dev.landfall.internal.plan.Confs;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.storm.Config;
import org.apache.storm.generated.ComponentPageInfo;
import org.apache.storm.generated.Credentials;
import org.apache.storm.generated.GetInfoOptions;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.NotAliveException;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.TopologyInfo;
import org.apache.storm.generated.TopologyPageInfo;
import org.apache.storm.generated.TopologySummary;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.WrappedAuthorizationException;
import org.jspecify.annotations.Nullable;

/** Nimbus for topologies whose plan and counts are in this JVM. Thread safe. */
public abstract class TopologyNimbus extends BaseNimbus {
  protected abstract List<? extends TopologyHandle> running();

  @Override
  public void killTopologyWithOpts(String name, KillOptions options) throws TException {
    TopologyHandle topology = named(name);
    topology.kill(Confs.waitOf(topology.plan().submission().conf(), options));
  }

  @Override
  public void activate(String name) throws TException {
    named(name).activate();
  }

  @Override
  public void deactivate(String name) throws TException {
    named(name).deactivate();
  }

  @Override
  public void uploadNewCredentials(String name, Credentials credentials) throws TException {
    TopologyHandle topology = named(name);
    Object owner = topology.plan().submission().conf().get(Config.TOPOLOGY_SUBMITTER_USER);
    if (credentials.is_set_topoOwner() && !credentials.get_topoOwner().equals(owner)) {
      throw new WrappedAuthorizationException(
          "Topology \"%s\" belongs to %s, and not to %s"
              .formatted(name, owner, credentials.get_topoOwner()));
    }
    topology.addCredentials(credentials.get_creds());
  }

  @Override
  public List<TopologySummary> getTopologySummaries() throws TException {
    return running().stream()
        .map(Descriptions::summary)
        .collect(Collectors.toCollection(ArrayList::new));
  }

  @Override
  public TopologyInfo getTopologyInfoWithOpts(String id, GetInfoOptions options) throws TException {
    return Descriptions.info(withId(id), options);
  }

  @Override
  public TopologyPageInfo getTopologyPageInfo(
      String id, @Nullable String window, boolean includesSystem) throws TException {
    return new PageInfos(withId(id), window, includesSystem).topology();
  }

  @Override
  public ComponentPageInfo getComponentPageInfo(
      String id, String component, @Nullable String window, boolean includesSystem)
      throws TException {
    return new PageInfos(withId(id), window, includesSystem).component(component);
  }

  @Override
  public String getTopologyConf(String id) throws TException {
    return withId(id).plan().submission().confJson();
  }

  @Override
  public StormTopology getTopology(String id) throws TException {
    return withId(id).plan().submission().systemTopology().deepCopy();
  }

  @Override
  public StormTopology getUserTopology(String id) throws TException {
    return withId(id).plan().submission().userTopology().deepCopy();
  }

  private TopologyHandle named(String name) throws NotAliveException {
    return find(running(), name, each -> each.plan().submission().name());
  }

  protected final TopologyHandle withId(String id) throws NotAliveException {
    return find(running(), id, TopologyHandle::id);
  }
}
