package dev.landfall.cli.internal.program;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Storm's settings, given as for {@code storm}. */
public final class ConfOptions {
  @Option(
      names = {"-c", "-storm_config_opts"},
      paramLabel = "KEY=VALUE",
      description = "Overrides a Storm setting; the value is JSON or plain text.")
  List<String> overrides = new ArrayList<>();

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "Is read in place of ~/.storm/storm.yaml.")
  @Nullable String configFile;

  /** Returns the same options for another command. */
  public List<String> words() {
    return Stream.concat(
            overrides.stream().map(each -> "-c=" + each),
            Stream.ofNullable(configFile).map(file -> "--config=" + file))
        .toList();
  }

  /**
   * Puts the settings where Storm's classes look for them, and returns the keys that the user has
   * set.
   */
  public Set<String> install() throws IOException {
    return StormConf.install(configFile, overrides);
  }
}
