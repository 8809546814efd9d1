package dev.landfall.internal.blobstore;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.apache.storm.Config;

/** One entry of {@code topology.blobstore.map}. */
public record MappedBlob(String key, String localName, boolean isArchive, boolean restartsWorker) {
  /** A worker's directory has these already. */
  private static final Set<String> TAKEN =
      Set.of("", ".", "..", "resources", "artifacts", "tmp", "pids");

  /** Throws {@link IllegalArgumentException} for a name that no file of the worker's can have. */
  public static List<MappedBlob> allIn(Map<String, Object> conf) {
    Map<String, MappedBlob> byName = new TreeMap<>();
    if (conf.get(Config.TOPOLOGY_BLOBSTORE_MAP) instanceof Map<?, ?> map) {
      map.forEach(
          (key, entry) -> {
            Map<?, ?> options = entry instanceof Map<?, ?> given ? given : Map.of();
            MappedBlob blob =
                new MappedBlob(
                    key.toString(),
                    Objects.toString(options.get("localname"), key.toString())
                        .replaceFirst("^\\./", ""),
                    Boolean.parseBoolean(String.valueOf(options.get("uncompress"))),
                    Boolean.parseBoolean(String.valueOf(options.get("workerRestart"))));
            if (blob.localName.contains("/")
                || TAKEN.contains(blob.localName)
                || byName.put(blob.localName, blob) != null) {
              throw new IllegalArgumentException(
                  "The blob \"%s\" cannot be called \"%s\" in a worker's directory. Give it a localname of its own, without a slash."
                      .formatted(key, blob.localName));
            }
          });
    }
    return List.copyOf(byName.values());
  }
}
