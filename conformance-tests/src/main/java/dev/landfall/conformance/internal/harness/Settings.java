package dev.landfall.conformance.internal.harness;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/**
 * What a run of the suite covers. Each setting is a JUnit configuration parameter, and so also a
 * system property, named {@code landfall.conformance.} and its key.
 */
public record Settings(Function<String, Optional<String>> parameters) {
  /** The start of every setting's name. */
  public static final String PREFIX = "landfall.conformance.";

  /** Returns the names of the engines to run; none means all. */
  public List<String> engines() {
    return list("engines");
  }

  /** Returns whether the chosen rules and sections include this rule; none means all. */
  public boolean includes(Rule rule) {
    List<String> wanted = list("rules");
    return wanted.isEmpty()
        || wanted.stream().anyMatch(prefix -> (rule.number() + ".").startsWith(prefix + "."));
  }

  /** Returns the seeds of the random topologies. */
  public List<Long> seeds() {
    long first = number("seed", 1, 0);
    return LongStream.range(first, first + number("topologies", 4, 1)).boxed().toList();
  }

  /** Returns how long a running topology may record nothing before a rule stops waiting for it. */
  public Duration patience() {
    return Duration.ofSeconds(number("patience", 60, 1));
  }

  /** Throws an IllegalArgumentException now, rather than in each rule, if a number is wrong. */
  public void checkNumbers() {
    seeds();
    patience();
  }

  /** Returns the directory in which the suite makes its own. */
  Path directory() {
    return Path.of(
        parameters.apply(PREFIX + "directory").orElse(System.getProperty("java.io.tmpdir")));
  }

  private long number(String key, long fallback, long least) {
    String text = parameters.apply(PREFIX + key).orElse(Long.toString(fallback));
    if (!text.matches("\\d{1,18}") || Long.parseLong(text) < least) {
      throw new IllegalArgumentException(
          "%s%s is \"%s\", but must be a whole number of at least %d."
              .formatted(PREFIX, key, text, least));
    }
    return Long.parseLong(text);
  }

  private List<String> list(String key) {
    return parameters.apply(PREFIX + key).stream()
        .flatMap(Pattern.compile(",")::splitAsStream)
        .map(String::strip)
        .filter(item -> !item.isEmpty())
        .toList();
  }
}
