package dev.landfall.internal.nimbus;

import dev.landfall.internal.launch.Live;
import java.util.List;
import java.util.Map;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.SubmitOptions;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Utils;

/** Nimbus for the topologies of a {@link LocalSite}. Thread safe. */
public class LocalNimbus extends LiveNimbus {
  protected final LocalSite site;

  protected LocalNimbus(LocalSite site) {
    this.site = site;
  }

  @Override
  protected final Map<String, Object> clusterConf() {
    return site.conf();
  }

  @Override
  protected final List<? extends Live> running() {
    return site.running();
  }

  @Override
  public void submitTopologyWithOpts(
      String name, String jar, String confJson, StormTopology topology, SubmitOptions options)
      throws TException {
    site.submit(name, Utils.parseJson(confJson), topology, options);
  }
}
