package dev.landfall.cli.internal.cluster;

import dev.landfall.cli.internal.process.CommandException;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The wait between the deactivation of a topology and its end. */
final class WaitOption {
  @Option(
      names = {"-w", "--wait-time-secs"},
      paramLabel = "SECONDS",
      description = "How long pending trees get to finish (default: the message timeout).")
  @Nullable Integer seconds;

  /** Returns the wait, or empty if the user has given none. */
  OptionalInt seconds() {
    if (seconds == null) {
      return OptionalInt.empty();
    }
    if (seconds < 0) {
      throw CommandException.usage(
          "The wait is " + seconds + ". Give it a number of seconds, 0 or more.");
    }
    return OptionalInt.of(seconds);
  }
}
