package dev.landfall.conformance;

import java.nio.file.Path;
import java.util.List;

/**
 * The arguments of one {@code storm local}.
 *
 * @param jar the application, which does not contain storm-client
 * @param mainClass the class whose {@code main} to call, with no arguments
 * @param stormYaml the value of {@code --config}
 * @param options the values of {@code -c}, each as {@code key=value}
 * @param ttlSecs the value of {@code --local-ttl}
 * @param directory the working directory, for scratch files; the suite deletes it
 */
public record Launch(
    Path jar, String mainClass, Path stormYaml, List<String> options, int ttlSecs, Path directory) {
  /** Copies the options. */
  public Launch {
    options = List.copyOf(options);
  }
}
