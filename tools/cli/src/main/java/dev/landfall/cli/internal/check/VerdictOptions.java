package dev.landfall.cli.internal.check;

import dev.landfall.cli.internal.process.LineFile;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that decide which warnings count, for {@code check} and {@code fleet}. */
public final class VerdictOptions {
  @Option(
      names = "--accept",
      paramLabel = "FILE",
      description = "Keeps these warnings out of the verdict: a code and a component on each line.")
  @Nullable Path acceptFile;

  @Option(names = "--strict", description = "Exits with 1 for any warning that is not accepted.")
  boolean isStrict;

  public AcceptedFindings readAccepted() {
    return new AcceptedFindings(acceptFile == null ? List.of() : LineFile.read(acceptFile));
  }

  public boolean passes(CheckVerdict verdict) {
    return verdict == CheckVerdict.READY
        || (verdict == CheckVerdict.READY_WITH_WARNINGS && !isStrict);
  }
}
