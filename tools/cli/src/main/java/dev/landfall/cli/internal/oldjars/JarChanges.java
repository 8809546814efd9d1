package dev.landfall.cli.internal.oldjars;

import static java.util.stream.Collectors.joining;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Pattern;

/** What staging changes in one jar. */
final class JarChanges {
  private static final Pattern SIGNATURE = Pattern.compile("META-INF/[^/]*\\.(SF|RSA|DSA|EC)");

  private final JarFile jar;
  private final Map<String, byte[]> written = new TreeMap<>();
  private final Set<String> dropped = new TreeSet<>();

  JarChanges(JarFile jar) {
    this.jar = jar;
  }

  void write(String entry, byte[] bytes) {
    written.put(entry, bytes);
  }

  void drop(String entry) {
    dropped.add(entry);
  }

  boolean isEmpty() {
    return written.isEmpty() && dropped.isEmpty();
  }

  /** Writes the changed copy, unsigned, and with the given class path in its manifest. */
  void applyTo(Path copy, List<Path> classPath) throws IOException {
    if (jar.getManifest() != null) {
      Manifest manifest = new Manifest(jar.getManifest());
      manifest
          .getMainAttributes()
          .computeIfPresent(
              Attributes.Name.CLASS_PATH,
              (key, old) ->
                  classPath.stream().map(each -> each.toUri().toString()).collect(joining(" ")));
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      manifest.write(bytes);
      write(JarFile.MANIFEST_NAME, bytes.toByteArray());
    }
    jar.stream().map(JarEntry::getName).filter(SIGNATURE.asMatchPredicate()).forEach(this::drop);
    try (OutputStream out = Files.newOutputStream(copy)) {
      Files.copy(Path.of(jar.getName()), out); // Unlike a copy to a path, it is writable.
    }
    // A zip file system carries the other entries over without packing them again.
    try (FileSystem zip = FileSystems.newFileSystem(copy)) {
      for (String entry : dropped) {
        Files.deleteIfExists(zip.getPath(entry));
      }
      for (Map.Entry<String, byte[]> entry : written.entrySet()) {
        Path path = zip.getPath("/", entry.getKey());
        Files.createDirectories(path.getParent());
        Files.write(path, entry.getValue());
      }
    }
  }
}
