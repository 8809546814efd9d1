package dev.landfall.cli.internal.program;

import dev.landfall.cli.internal.process.ScratchFolder;
import dev.landfall.internal.blobstore.BlobFiles;
import dev.landfall.internal.blobstore.BlobRepository;
import dev.landfall.internal.launch.Job;
import dev.landfall.internal.launch.LaunchedTopology;
import dev.landfall.internal.launch.TopologyHandle;
import dev.landfall.internal.nimbus.TopologyNimbus;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.RunMode;
import dev.landfall.internal.plan.Submission;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.SubmitOptions;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Utils;

/**
 * A Nimbus that accepts topologies with a cluster's settings, and runs none of them. Local mode
 * would add settings of its own, such as the address of its ZooKeeper. Thread safe.
 */
final class CapturingNimbus extends TopologyNimbus {
  private final Map<String, Object> conf;
  private final Consumer<Plan> listener;
  private final List<TopologyHandle> topologies = new CopyOnWriteArrayList<>();

  CapturingNimbus(Map<String, Object> conf, Consumer<Plan> listener) {
    this.conf = conf;
    this.listener = listener;
  }

  @Override
  protected Map<String, Object> clusterConf() {
    return conf;
  }

  @Override
  protected List<? extends TopologyHandle> running() {
    return topologies;
  }

  /** What main uploads goes no further than this command. */
  static BlobRepository uploads() throws IOException {
    return new BlobRepository(new BlobFiles.Local(ScratchFolder.folder().resolve("blobs")));
  }

  @Override
  protected BlobRepository blobs() throws IOException {
    return uploads();
  }

  @Override
  protected boolean givesBlobsToWorkers() {
    return false;
  }

  @Override
  public void submitTopologyWithOpts(
      String name, String jar, String confJson, StormTopology topology, SubmitOptions options)
      throws TException {
    Plan plan =
        Plan.of(Submission.ofRequest(name, conf, Utils.parseJson(confJson), topology, options));
    topologies.add(new LaunchedTopology(plan, new RunMode.Local()).start(() -> Job.IDLE));
    listener.accept(plan);
  }
}
