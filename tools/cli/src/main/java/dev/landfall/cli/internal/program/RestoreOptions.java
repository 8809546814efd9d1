package dev.landfall.cli.internal.program;

import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.internal.state.Restore;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options with which {@code jar} and {@code local} start a topology from a savepoint. */
public final class RestoreOptions {
  @Option(
      names = "--from-savepoint",
      paramLabel = "PATH",
      description = "Starts the stateful bolts with the state in that savepoint or checkpoint.")
  @Nullable String path;

  @Option(
      names = "--drop-state",
      description =
          "Agrees to lose the saved state of a bolt that is gone, or has another number of tasks.")
  boolean mayDropState;

  public Optional<Restore> restore() {
    if (path == null && mayDropState) {
      throw CommandException.usage(
          "--drop-state is about a savepoint. Name one with --from-savepoint.");
    }
    return Optional.ofNullable(path).map(given -> new Restore(forFlink(given), mayDropState));
  }

  /**
   * A path without a scheme is a local one, and Flink's processes have other working directories.
   */
  public static String forFlink(String given) {
    return given.matches("[a-zA-Z][\\w+.-]+:.*")
        ? given
        : "file:" + Path.of(given).toAbsolutePath().normalize();
  }
}
