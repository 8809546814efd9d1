package dev.landfall.cluster.internal.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.internal.blobstore.BlobRepository;
import dev.landfall.internal.health.HealthJson;
import dev.landfall.internal.launch.TopologyHandle;
import dev.landfall.internal.nimbus.TopologyNimbus;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.storm.generated.Credentials;
import org.apache.storm.generated.ListBlobsResult;
import org.apache.storm.generated.LogConfig;
import org.apache.storm.generated.RebalanceOptions;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.SubmitOptions;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Utils;

/**
 * Nimbus for the one topology of a {@link TopologyMaster}. Its blobs are the job's jars, keyed by
 * their position, from which a rebalance submits it again.
 */
public final class JobNimbus extends TopologyNimbus {
  /**
   * The name under which {@link #downloadChunk} has the uploaded credentials, which a rebalance
   * takes along.
   */
  public static final String CREDENTIALS = "credentials-1";

  private static final int CHUNK_BYTES = 2 << 20;

  private final TopologyMaster master;
  private final List<Path> jars;

  public JobNimbus(TopologyMaster master, List<Path> jars) {
    this.master = master;
    this.jars = jars;
  }

  @Override
  protected Map<String, Object> clusterConf() {
    return master.plan().submission().conf();
  }

  @Override
  protected List<? extends TopologyHandle> running() {
    return List.of(master);
  }

  @Override
  public void submitTopologyWithOpts(
      String name, String jar, String confJson, StormTopology topology, SubmitOptions options) {
    throw refusal("submitTopology", "A job holds one topology.");
  }

  @Override
  public void rebalance(String name, RebalanceOptions options) {
    throw refusal("a rebalance from a task of that topology", "Use 'landfall rebalance'.");
  }

  @Override
  public void setLogConfig(String id, LogConfig changes) throws TException {
    var unused = withId(id);
    master.changeLogLevels(changes);
  }

  @Override
  public LogConfig getLogConfig(String id) throws TException {
    var unused = withId(id);
    LogConfig present = new LogConfig();
    present.set_named_logger_level(master.settings().presentLogLevels());
    return present;
  }

  /** Has what Storm's structs have no field for. */
  @Override
  public ByteBuffer downloadChunk(String name) throws TException {
    return switch (name) {
      case HealthJson.NAME -> UTF_8.encode(HealthJson.write(master.workerHealth()));
      case CREDENTIALS ->
          ByteBuffer.wrap(Utils.thriftSerialize(new Credentials(master.settings().credentials())));
      default -> super.downloadChunk(name);
    };
  }

  @Override
  protected BlobRepository blobs() {
    throw refusal("the blob store through a job", "Ask the cluster's Nimbus.");
  }

  @Override
  public ListBlobsResult listBlobs(String session) {
    return new ListBlobsResult(
        IntStream.range(0, jars.size()).mapToObj(Integer::toString).toList(), "");
  }

  /**
   * The session is the key and the offset, with a colon between. Past the end there are no bytes.
   */
  @Override
  public ByteBuffer downloadBlobChunk(String session) throws TException {
    String[] parts = session.split(":", 2);
    try (InputStream in = Files.newInputStream(jars.get(Integer.parseInt(parts[0])))) {
      in.skipNBytes(Long.parseLong(parts[1]));
      return ByteBuffer.wrap(in.readNBytes(CHUNK_BYTES));
    } catch (IOException e) {
      throw new TException(e);
    }
  }
}
