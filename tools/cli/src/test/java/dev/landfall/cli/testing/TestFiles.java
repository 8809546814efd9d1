package dev.landfall.cli.testing;

import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Finds the files that the build provides for these tests. */
public final class TestFiles {
  private static final List<String> CLASS_PATH =
      List.of(System.getProperty("java.class.path").split(File.pathSeparator, -1));

  private TestFiles() {}

  /** Returns the jar or folder that a class of this JVM came from. */
  public static Path sourceOf(Class<?> type) {
    return Path.of(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()));
  }

  public static Path resource(String name) {
    return sourceOf(TestFiles.class).resolve(name);
  }

  /** Returns a released jar that the pom has copied, by its name and version. */
  public static Path outsideJar(String name) {
    return sourceOf(TestFiles.class).resolveSibling("outside-jars").resolve(name + ".jar");
  }

  /** Returns the jars of this JVM's class path whose names start with one of the prefixes. */
  public static List<Path> libraries(String... prefixes) {
    return CLASS_PATH.stream()
        .map(Path::of)
        .filter(jar -> Stream.of(prefixes).anyMatch(jar.getFileName().toString()::startsWith))
        .toList();
  }
}
