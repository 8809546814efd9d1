package dev.landfall.internal.nimbus;

import dev.landfall.internal.blobstore.BlobRepository;
import dev.landfall.internal.launch.TopologyHandle;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.SubmitOptions;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Utils;

/** Nimbus for the topologies of an {@link InProcessCluster}. Thread safe. */
public class LocalNimbus extends TopologyNimbus {
  protected final InProcessCluster cluster;

  protected LocalNimbus(InProcessCluster cluster) {
    this.cluster = cluster;
  }

  @Override
  protected final Map<String, Object> clusterConf() {
    return cluster.conf();
  }

  @Override
  protected final List<? extends TopologyHandle> running() {
    return cluster.running();
  }

  @Override
  protected final BlobRepository blobs() throws IOException {
    return cluster.blobs();
  }

  @Override
  protected final boolean givesBlobsToWorkers() {
    return false;
  }

  @Override
  public void submitTopologyWithOpts(
      String name, String jar, String confJson, StormTopology topology, SubmitOptions options)
      throws TException {
    cluster.submit(name, Utils.parseJson(confJson), topology, options);
  }
}
