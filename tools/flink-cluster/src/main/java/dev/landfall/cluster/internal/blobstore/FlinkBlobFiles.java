package dev.landfall.cluster.internal.blobstore;

import dev.landfall.cluster.internal.state.StateSettings;
import dev.landfall.internal.blobstore.BlobFiles;
import dev.landfall.internal.blobstore.BlobRepository;
import dev.landfall.internal.launch.Engine;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.core.fs.FileStatus;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;

/** The cluster's blob store, in a folder that the clients and all TaskManagers can reach. */
public record FlinkBlobFiles(Path root) implements BlobFiles {
  /**
   * Opens the folder that Storm's {@code conf} names, or else one beside the checkpoints of Flink's
   * {@code settings}.
   */
  public static BlobRepository open(Map<String, Object> conf, ReadableConfig settings) {
    return Optional.ofNullable(conf.get(SETTING))
        .map(folder -> new Path(folder.toString()))
        .or(
            () ->
                StateSettings.directoryIn(settings)
                    .map(folder -> new Path(folder, "landfall-blobs")))
        .map(folder -> new BlobRepository(new FlinkBlobFiles(folder)))
        .orElseThrow(
            () ->
                new Engine.Refusal(
                    "The blob store has no folder, since the cluster has none for checkpoints. Set %s in storm.yaml to one that this machine and all TaskManagers can reach."
                        .formatted(SETTING)));
  }

  @Override
  public List<String> list(String folder) throws IOException {
    Path path = new Path(root, folder);
    FileSystem system = path.getFileSystem();
    FileStatus[] children = system.exists(path) ? system.listStatus(path) : new FileStatus[0];
    if (children == null) {
      throw new IOException(path + " cannot be listed");
    }
    return Stream.of(children).map(child -> child.getPath().getName()).toList();
  }

  @Override
  public InputStream open(String file) throws IOException {
    return root.getFileSystem().open(new Path(root, file));
  }

  @Override
  public OutputStream create(String file) throws IOException {
    return root.getFileSystem().create(new Path(root, file), FileSystem.WriteMode.NO_OVERWRITE);
  }

  @Override
  public void delete(String name) throws IOException {
    Path path = new Path(root, name);
    if (!root.getFileSystem().delete(path, true) && root.getFileSystem().exists(path)) {
      throw new IOException(path + " cannot be deleted");
    }
  }
}
