package dev.landfall.dist;

import dev.landfall.conformance.internal.harness.EnginePool;
import dev.landfall.conformance.internal.harness.Settings;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Real Storm and both backends, with connectors on the application's class path. */
final class Connectors {
  private Connectors() {}

  /** Takes from this JVM's class path the jars whose names start with one of the prefixes. */
  static List<Path> jars(String... prefixes) {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .map(Path::of)
        .filter(jar -> Stream.of(prefixes).anyMatch(jar.getFileName().toString()::startsWith))
        .toList();
  }

  static EnginePool clusters(Path folder, List<Path> jars) throws IOException {
    List<Path> libraries = new ArrayList<>(jars);
    libraries.add(Home.packPrograms(folder.resolve("programs.jar")));
    return new EnginePool(new Settings(key -> Optional.empty()), libraries);
  }
}
