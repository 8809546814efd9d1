package dev.landfall.internal.supervisor;

import dev.landfall.internal.blobstore.BlobRepository;
import dev.landfall.internal.launch.TopologyHandle;
import dev.landfall.internal.link.Daemons;
import dev.landfall.internal.nimbus.ThriftCodec;
import dev.landfall.internal.nimbus.TopologyNimbus;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.SubmitOptions;
import org.apache.storm.thrift.TException;

/** Answers the blob calls of one worker's tasks, from its TaskManager. Thread safe. */
final class BlobCalls extends TopologyNimbus {
  private final Supplier<BlobRepository> blobs;

  BlobCalls(Supplier<BlobRepository> blobs) {
    this.blobs = blobs;
  }

  /** Takes and gives Thrift's bytes. The file system may be slow, so each call has a thread. */
  CompletableFuture<byte[]> answer(byte[] call) {
    return CompletableFuture.supplyAsync(
        () -> {
          try {
            return ThriftCodec.answer(this, call);
          } catch (TException e) {
            throw new CompletionException(e);
          }
        },
        work -> Daemons.start("blob-call", work));
  }

  @Override
  protected BlobRepository blobs() {
    return blobs.get();
  }

  @Override
  protected Map<String, Object> clusterConf() {
    return Map.of();
  }

  @Override
  protected List<? extends TopologyHandle> running() {
    return List.of();
  }

  @Override
  public void submitTopologyWithOpts(
      String name, String jar, String confJson, StormTopology topology, SubmitOptions options) {
    throw refusal("a submit to the blob store", "Submit the topology with 'landfall jar'.");
  }
}
