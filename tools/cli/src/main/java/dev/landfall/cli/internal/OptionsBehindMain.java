package dev.landfall.cli.internal;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * Finds the options that a command takes from behind the main class, although {@code storm jar} and
 * {@code storm local} do not have them. The user may have meant them for {@code main}.
 */
final class OptionsBehindMain {
  private static final Set<String> STORM_OPTIONS =
      Set.of(
          "-c",
          "-storm_config_opts",
          "--config",
          "--jars",
          "--artifacts",
          "--artifactRepositories",
          "--mavenLocalRepositoryDirectory",
          "--proxyUrl",
          "--proxyUsername",
          "--proxyPassword",
          "--local-ttl",
          "--local-zookeeper",
          "--java-debug");

  /** The jar and the main class. */
  private static final int PARAMETERS_BEFORE_ARGUMENTS = 2;

  private OptionsBehindMain() {}

  /**
   * Returns the notice that names those options, or empty if there are none. It reads the words and
   * not the parser's result, so that it also works for a command line that could not be parsed.
   *
   * @param words what follows the name of a command that runs a main
   */
  static Optional<String> notice(CommandSpec command, List<String> words) {
    Set<String> taken = new LinkedHashSet<>();
    int parameters = 0;
    for (int at = 0; at < words.size() && !words.get(at).equals("--"); at++) {
      String word = words.get(at);
      String name = word.split("=", 2)[0];
      OptionSpec option = command.optionsMap().get(name);
      if (option == null) {
        parameters++;
        continue;
      }
      if (parameters >= PARAMETERS_BEFORE_ARGUMENTS && !STORM_OPTIONS.contains(name)) {
        taken.add(name);
      }
      if (name.equals(word)) {
        at += option.arity().min();
      }
    }
    return taken.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "Landfall took %s from behind the main class. Put Landfall's options before the jar, or put -- before the arguments for main."
                .formatted(String.join(", ", taken)));
  }
}
