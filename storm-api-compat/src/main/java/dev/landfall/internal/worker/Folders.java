package dev.landfall.internal.worker;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;

/** Removes temporary folders. */
public final class Folders {
  private Folders() {}

  /**
   * Removes what it can. Flink deletes its own files meanwhile, from other threads, and the usual
   * library calls give up at the first one that has gone.
   */
  public static void remove(Path path) {
    File[] children = Files.isSymbolicLink(path) ? null : path.toFile().listFiles();
    if (children != null) {
      for (File child : children) {
        remove(child.toPath());
      }
    }
    var unused = path.toFile().delete();
  }
}
