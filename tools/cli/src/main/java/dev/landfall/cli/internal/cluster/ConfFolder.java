package dev.landfall.cli.internal.cluster;

import dev.landfall.cli.internal.boot.Boot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.shade.org.yaml.snakeyaml.DumperOptions;
import org.apache.storm.shade.org.yaml.snakeyaml.Yaml;
import org.apache.storm.utils.Utils;

/**
 * What a worker gets of the submitter's conf folder, which stands in for that of Storm's
 * supervisors.
 */
final class ConfFolder {
  private static final long MAX_BYTES = 16 << 20;
  private static final int MAX_FILES = 1000;

  private ConfFolder() {}

  /**
   * Returns the files by their path within the folder, the shallow ones first. Hidden ones stay
   * behind, and so does what is past the limits, in case the folder holds a whole project.
   */
  static Map<String, Path> files() throws IOException {
    Map<String, Path> files = new LinkedHashMap<>();
    Optional<Path> root = Boot.confFolder().filter(Files::isDirectory);
    Deque<Path> open = new ArrayDeque<>(root.stream().toList());
    long bytes = 0;
    boolean isCut = false;
    for (int seen = 0; !open.isEmpty() && seen < MAX_FILES; seen++) {
      Path next = open.remove();
      if (Files.isDirectory(next)) {
        try (Stream<Path> children = Files.list(next)) {
          children
              .filter(child -> Files.isReadable(child) && !child.toFile().isHidden())
              .sorted()
              .forEach(open::add);
        }
      } else if (Files.isRegularFile(next) && bytes + Files.size(next) > MAX_BYTES) {
        isCut = true;
      } else if (Files.isRegularFile(next)) {
        bytes += Files.size(next);
        files.put(root.orElseThrow().relativize(next).toString(), next);
      }
    }
    if (isCut || !open.isEmpty()) {
      System.err.printf(
          "landfall: The workers get only a part of %s, which is over %d MB or %,d files. Keep only settings there, or name another folder in STORM_CONF_DIR.%n",
          root.orElseThrow(), MAX_BYTES >> 20, MAX_FILES);
    }
    return files;
  }

  /** Returns what storm.yaml and the options have set, as YAML that Storm reads in any locale. */
  static String settings() {
    Map<String, Object> settings = new TreeMap<>(Utils.readStormConfig());
    settings.entrySet().removeAll(Utils.readDefaultConfig().entrySet());
    settings.remove(Config.STORM_LOCAL_HOSTNAME); // It names the submitter's machine.
    settings.putIfAbsent(Config.STORM_CLUSTER_MODE, "distributed"); // Storm refuses an empty file.
    DumperOptions ascii = new DumperOptions();
    ascii.setAllowUnicode(false);
    return new Yaml(ascii).dump(settings);
  }
}
