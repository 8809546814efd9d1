package dev.landfall.dist;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;

/** The assembled installation, and jars to run with it. */
final class Home {
  static final Path PATH = Path.of(System.getProperty("landfall.home"));
  static final Path LAUNCHER = PATH.resolve("bin/landfall");
  static final Path CHECKOUT = PATH.resolve("../../..").normalize();
  static final Path EXAMPLES = CHECKOUT.resolve("examples/target/landfall-examples.jar");

  /** A short-lived JVM would else spend a twelfth of its time on touching new memory. */
  static final String SMALL_YOUNG_HEAP = "-XX:NewSize=32m";

  static final List<String> QUICK_JVM =
      List.of(
          "-XX:TieredStopAtLevel=1",
          "-XX:ReservedCodeCacheSize=240m",
          "-XX:+UseSerialGC",
          SMALL_YOUNG_HEAP);

  private Home() {}

  /** Returns a jar that nobody here wrote, by its name and version. */
  static Path outsideJar(String name) {
    return PATH.resolveSibling("outside-jars").resolve(name + ".jar");
  }

  /** Returns the jar or folder that a class of this JVM came from. */
  static Path sourceOf(Class<?> type) {
    return Path.of(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()));
  }

  static Path resource(String name) {
    return sourceOf(Home.class).resolve(name);
  }

  /** Adds the files of a folder or of another jar to {@code jar}, unless it has them. */
  static Path addFiles(Path jar, Path source) throws IOException {
    try (FileSystem target = FileSystems.newFileSystem(jar, Map.of("create", "true"));
        FileSystem zip = Files.isDirectory(source) ? null : FileSystems.newFileSystem(source)) {
      Path root = zip == null ? source : zip.getPath("/");
      try (Stream<Path> files = Files.walk(root)) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          Path entry = target.getPath("/", root.relativize(file).toString());
          if (Files.notExists(entry)) {
            Files.createDirectories(entry.getParent());
            Files.copy(file, entry);
          }
        }
      }
    }
    return jar;
  }

  static List<Path> lib(String folder) throws IOException {
    try (Stream<Path> jars = Files.list(PATH.resolve("lib").resolve(folder))) {
      return jars.sorted().toList();
    }
  }

  /**
   * Packs the package {@code programs} as a user's fat jar, with the classes of {@code bundled}.
   */
  static Path packPrograms(Path jar, Path... bundled) throws IOException {
    try (var out = new JarOutputStream(Files.newOutputStream(jar))) {
      copyClasses(PATH.resolveSibling("test-classes"), "dev/landfall/dist/programs/", out);
      for (Path library : bundled) {
        try (FileSystem zip = FileSystems.newFileSystem(library)) {
          copyClasses(zip.getPath("/"), "", out);
        }
      }
    }
    return jar;
  }

  /** The same, with the conformance suite's shell script. */
  static Path packWithScript(Path jar, Path... bundled) throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(packPrograms(jar, bundled));
        InputStream script = Home.class.getResourceAsStream("/resources/probe.sh")) {
      Files.copy(script, Files.createDirectory(zip.getPath("resources")).resolve("probe.sh"));
    }
    return jar;
  }

  private static void copyClasses(Path root, String prefix, JarOutputStream out)
      throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.toList()) {
        String name = root.relativize(file).toString();
        if (name.startsWith(prefix) && name.endsWith(".class") && !name.startsWith("META-INF")) {
          out.putNextEntry(new JarEntry(name));
          Files.copy(file, out);
        }
      }
    }
  }

  /** Packs Flux, its wrappers and the YAML topology into one jar in that folder. */
  static Path packFlux(Path folder) throws IOException {
    Path jar = Files.copy(outsideJar("flux-core-2.4.0"), folder.resolve("app.jar"));
    addFiles(jar, outsideJar("flux-wrappers-2.4.0"));
    return addFiles(jar, resource("flux"));
  }
}
