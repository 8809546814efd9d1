package dev.landfall.internal.blobstore;

import dev.landfall.internal.worker.Folders;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The blob store of a run without a cluster, which starts empty. Its folder is made at the first
 * use. Thread safe.
 */
public final class TemporaryBlobs implements Closeable {
  private @Nullable Path folder;

  public synchronized BlobRepository repository() throws IOException {
    if (folder == null) {
      folder = Files.createTempDirectory("landfall-blobs-");
    }
    return new BlobRepository(new BlobFiles.Local(folder));
  }

  @Override
  public synchronized void close() {
    if (folder != null) {
      Folders.remove(folder);
    }
  }
}
