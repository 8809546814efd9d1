package dev.landfall.cli.internal.check;

import dev.landfall.cli.internal.oldjars.DamagedEntry;
import dev.landfall.cli.internal.process.Refusal;
import dev.landfall.cli.internal.program.Engines;
import dev.landfall.cli.internal.program.Inspection;
import dev.landfall.cli.internal.program.LocalOptions;
import dev.landfall.cli.internal.program.UnloadableClass;
import dev.landfall.cli.internal.program.UserProgram;
import dev.landfall.cli.internal.report.Format;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code landfall check}. */
@Command(
    name = "check",
    sortOptions = false,
    description =
        "Runs a jar's main but not its topologies, and says whether they are ready to move.")
public final class CheckCommand implements Callable<Integer> {
  @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
  Format format = Format.TEXT;

  @Mixin LocalOptions options = new LocalOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    Report report = check();
    Inspection.standardOutput().println(format == Format.JSON ? report.json() : report.text());
    return report.verdict() == Verdict.BLOCKED ? Refusal.FAILED : 0;
  }

  private Report check() throws IOException, InterruptedException {
    Inspection inspection;
    try {
      inspection = Inspection.inLocalMode(options);
    } catch (Refusal refusal) {
      return new Report(List.of(findingOf(refusal)), List.of());
    }
    Engines.require(options.engine());
    inspection.printFailure();
    UserProgram program = inspection.program();
    return new Report(
        MainFindings.of(inspection),
        inspection.plans().stream()
            .map(
                plan ->
                    new Report.Topology(
                        plan.submission().name(),
                        Findings.of(program, plan),
                        program.settingsOf(plan.submission())))
            .toList());
  }

  /** Wrong usage says nothing about the program, and is thrown on. */
  private static Finding findingOf(Refusal refusal) {
    Code code;
    Throwable cause = refusal.getCause();
    if (cause instanceof DamagedEntry || (cause != null && UnloadableClass.isDamage(cause))) {
      code = Code.DAMAGED_JAR;
    } else if (cause instanceof LinkageError error) {
      code = error instanceof NoClassDefFoundError ? Code.MISSING_CLASS : Code.MAIN_FAILED;
    } else if (refusal.status() == Refusal.FAILED) {
      code = Code.NO_TOPOLOGY;
    } else {
      throw refusal;
    }
    return code.ofMessage(Optional.empty(), String.valueOf(refusal.getMessage()));
  }
}
