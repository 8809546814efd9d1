package dev.landfall.cli.internal.process;

import dev.landfall.internal.worker.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A temporary folder for this process. Whatever ends the process removes it. */
public final class ScratchFolder {
  private static @Nullable Path folder;

  private ScratchFolder() {}

  public static synchronized Path folder() throws IOException {
    if (folder == null) {
      folder = Files.createTempDirectory("landfall-staged-");
    }
    return folder;
  }

  /**
   * Has Snappy, which Beam uses, unpack its native library here. Elsewhere that file would stay
   * behind if the JVM were halted.
   */
  public static void holdSnappyLibrary() throws IOException {
    System.getProperties().putIfAbsent("org.xerial.snappy.tempdir", folder().toString());
  }

  public static synchronized boolean exists() {
    return folder != null;
  }

  /** Removes the folder. Classes still load from the jars that were in it, since those are open. */
  public static synchronized void remove() {
    if (folder != null) {
      Folders.remove(folder);
      folder = null;
    }
  }
}
