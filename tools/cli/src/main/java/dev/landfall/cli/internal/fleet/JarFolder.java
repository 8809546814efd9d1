package dev.landfall.cli.internal.fleet;

import dev.landfall.cli.internal.oldjars.SerialNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.utils.Utils;

/** Finds a topology's jar in the folder of {@code --jars-in}. */
final class JarFolder {
  private JarFolder() {}

  /**
   * Returns the jar of that name, or else the one jar that has the most of the topology's classes.
   */
  static Optional<Path> find(Path folder, String name, StormTopology topology) throws IOException {
    Set<String> classes = SerialNames.in(Utils.thriftSerialize(topology)).classes();
    NavigableMap<Long, List<Path>> byCount = new TreeMap<>();
    for (Path jar : jarsIn(folder)) {
      if (jar.getFileName().toString().equals(name + ".jar")) {
        return Optional.of(jar);
      }
      byCount.computeIfAbsent(countIn(jar, classes), unused -> new ArrayList<>()).add(jar);
    }
    return Optional.ofNullable(byCount.lastEntry())
        .filter(best -> best.getKey() > 0 && best.getValue().size() == 1)
        .map(best -> best.getValue().get(0));
  }

  /** Storm names a dependency's blob after its file, with more text before and behind. */
  static Optional<Path> findDependency(Path folder, String key) throws IOException {
    return jarsIn(folder).stream()
        .filter(
            file -> key.contains("-" + file.getFileName().toString().replaceFirst("\\.jar$", "")))
        .max(Comparator.comparingInt(file -> file.toString().length()));
  }

  private static List<Path> jarsIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith(".jar")).toList();
    }
  }

  private static long countIn(Path jar, Set<String> classes) {
    try (var zip = new ZipFile(jar.toFile())) {
      return classes.stream().filter(name -> zip.getEntry(name + ".class") != null).count();
    } catch (IOException e) {
      return 0; // It is no candidate, and must not hide the others.
    }
  }
}
