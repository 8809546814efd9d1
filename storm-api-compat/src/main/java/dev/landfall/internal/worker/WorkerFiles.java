package dev.landfall.internal.worker;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.storm.utils.ConfigUtils;
import org.apache.storm.utils.Utils;

/** A worker's temporary folder: the code directory with the jar's resources, and one for pids. */
final class WorkerFiles {
  private final Path root;

  WorkerFiles() throws IOException {
    root = Files.createTempDirectory("landfall-worker-");
    Files.createDirectory(Path.of(codeDir()));
    Files.createDirectory(Path.of(pidDir()));
    String jar = System.getProperty("storm.jar");
    if (jar != null) {
      unpackResources(Path.of(jar));
    }
  }

  /** A zip file system has no entry that leads out of its folder. */
  private void unpackResources(Path jar) throws IOException {
    try (java.nio.file.FileSystem zip = java.nio.file.FileSystems.newFileSystem(jar)) {
      Path resources = zip.getPath(ConfigUtils.RESOURCES_SUBDIR);
      if (Files.isDirectory(resources)) {
        try (Stream<Path> entries = Files.walk(resources)) {
          for (Path entry : entries.skip(1).toList()) {
            Files.copy(entry, root.resolve(entry.toString()));
          }
        }
      }
    }
  }

  String codeDir() {
    return root.resolve(ConfigUtils.RESOURCES_SUBDIR).toString();
  }

  String pidDir() {
    return root.resolve("pids").toString();
  }

  void delete() throws IOException {
    Utils.forceDelete(root.toString());
  }
}
