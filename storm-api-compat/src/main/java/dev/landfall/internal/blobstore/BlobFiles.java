package dev.landfall.internal.blobstore;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.internal.worker.Folders;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A folder in some file system. Paths are relative to it, with slashes. Object stores qualify, as
 * nothing is renamed.
 */
public interface BlobFiles {
  /** Names the folder, as a path or as a URI. */
  String SETTING = "landfall.blobstore.dir";

  /** Returns the names in a folder, or none if it does not exist. */
  List<String> list(String folder) throws IOException;

  InputStream open(String file) throws IOException;

  /** Makes the folders above it too. */
  OutputStream create(String file) throws IOException;

  /** Removes a file or a whole folder, if it exists. */
  void delete(String path) throws IOException;

  /** The folder {@code root} of this machine. */
  record Local(Path root) implements BlobFiles {
    @Override
    public List<String> list(String folder) {
      return List.of(requireNonNullElse(root.resolve(folder).toFile().list(), new String[0]));
    }

    @Override
    public InputStream open(String file) throws IOException {
      return Files.newInputStream(root.resolve(file));
    }

    @Override
    public OutputStream create(String file) throws IOException {
      Files.createDirectories(requireNonNull(root.resolve(file).getParent()));
      return Files.newOutputStream(root.resolve(file));
    }

    @Override
    public void delete(String path) {
      Folders.remove(root.resolve(path));
    }
  }
}
