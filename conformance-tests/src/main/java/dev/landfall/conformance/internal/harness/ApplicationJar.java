package dev.landfall.conformance.internal.harness;

import static java.util.stream.Collectors.joining;

import dev.landfall.conformance.internal.requests.RequestServer;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;

/**
 * Packs the jar that engines run. It holds the suite, and AssertJ as well: nothing asserts inside
 * an engine, but a probe's script is a lambda, which loads only with the class that it is written
 * in.
 */
final class ApplicationJar {
  private ApplicationJar() {}

  /** The manifest names {@code libraries}, which are jars or folders. */
  static void write(Path jar, List<Path> libraries) throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    if (!libraries.isEmpty()) {
      manifest
          .getMainAttributes()
          .put(
              Attributes.Name.CLASS_PATH,
              libraries.stream().map(each -> each.toUri().toString()).collect(joining(" ")));
    }
    try (var out =
        new JarOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)), manifest)) {
      copy(
          RequestServer.class,
          List.of("dev", "META-INF/services", "resources", "conformance-storm-log4j2.properties"),
          out);
      copy(Assertions.class, List.of("org"), out);
    }
  }

  /** Copies files and folders from where a class was loaded, be that a jar or a directory. */
  private static void copy(Class<?> member, List<String> names, JarOutputStream out)
      throws IOException {
    Path source;
    try {
      source = Path.of(member.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IOException(e);
    }
    try (FileSystem archive =
        Files.isDirectory(source) ? null : FileSystems.newFileSystem(source)) {
      Path root = archive == null ? source : archive.getPath("/");
      for (String name : names) {
        try (Stream<Path> files = Files.walk(root.resolve(name))) {
          for (Path file : files.filter(Files::isRegularFile).toList()) {
            out.putNextEntry(
                new JarEntry(root.relativize(file).toString().replace(File.separatorChar, '/')));
            Files.copy(file, out);
          }
        }
      }
    }
  }
}
