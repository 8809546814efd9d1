package dev.landfall.internal.worker;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.apache.storm.utils.ConfigUtils;

/** The folder {@code resources} of a topology's jars, which Storm unpacks for its workers. */
public final class Resources {
  private static final String NAME = ConfigUtils.RESOURCES_SUBDIR;

  private Resources() {}

  public static boolean areIn(Path jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      return zip.stream().anyMatch(entry -> entry.getName().startsWith(NAME + "/"));
    }
  }

  /** Copies that folder of each jar or class folder into {@code target}. Earlier sources win. */
  public static void copy(Collection<Path> sources, Path target) throws IOException {
    for (Path source : sources) {
      // A zip file system has no entry that leads out of its folder.
      try (FileSystem zip = Files.isDirectory(source) ? null : FileSystems.newFileSystem(source)) {
        copyFolder(zip == null ? source.resolve(NAME) : zip.getPath(NAME), target);
      }
    }
  }

  private static void copyFolder(Path resources, Path target) throws IOException {
    if (Files.isDirectory(resources)) {
      try (Stream<Path> entries = Files.walk(resources)) {
        for (Path entry : entries.toList()) {
          Path copy = target.resolve(resources.relativize(entry).toString());
          if (Files.notExists(copy)) {
            Files.copy(entry, copy);
          }
        }
      }
    }
  }
}
