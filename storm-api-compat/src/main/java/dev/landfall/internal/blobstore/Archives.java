package dev.landfall.internal.blobstore;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import java.util.Locale;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Unpacks a blob by the ending of its key, as Storm's supervisor does. */
final class Archives {
  private Archives() {}

  /** Returns {@code target}, or the archive itself if its key has none of the endings. */
  static Path unpack(String key, Path archive, Path target) throws IOException {
    String name = key.toLowerCase(Locale.ROOT);
    if (name.matches(".*[._](zip|jar)")) {
      unzip(key, archive, Files.createDirectory(target));
    } else if (name.matches(".*([._](tar|tgz)|\\.tar\\.gz|_tar_gz)")) {
      untar(key, archive, Files.createDirectory(target));
    } else {
      return archive;
    }
    Files.delete(archive);
    return target;
  }

  private static void unzip(String key, Path archive, Path target) throws IOException {
    try (ZipFile zip = new ZipFile(archive.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        Path file = target.resolve(entry.getName()).normalize();
        if (!file.startsWith(target.normalize())) {
          throw new IOException(
              "The blob \"%s\" has the entry %s, which leads out of its folder. Pack it again."
                  .formatted(key, entry.getName()));
        }
        Files.createDirectories(entry.isDirectory() ? file : requireNonNull(file.getParent()));
        if (!entry.isDirectory()) {
          Files.copy(zip.getInputStream(entry), file, StandardCopyOption.REPLACE_EXISTING);
        }
      }
    }
  }

  /** The program keeps links and modes, and refuses entries that lead out of the folder. */
  private static void untar(String key, Path archive, Path target) throws IOException {
    Process tar =
        new ProcessBuilder(
                "tar", "-x", "--no-same-owner", "-f", archive.toString(), "-C", target.toString())
            .redirectErrorStream(true)
            .start();
    String output = new String(tar.getInputStream().readAllBytes(), UTF_8);
    if (tar.onExit().join().exitValue() != 0) {
      throw new IOException(
          "The blob \"%s\" cannot be unpacked. Pack it again. %s".formatted(key, output.strip()));
    }
  }
}
