package dev.landfall.cli.internal.check;

import dev.landfall.cli.internal.oldjars.DamagedEntry;
import dev.landfall.cli.internal.process.CommandEnvironment;
import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.cli.internal.program.CapturedMain;
import dev.landfall.cli.internal.program.EngineLoader;
import dev.landfall.cli.internal.program.LocalOptions;
import dev.landfall.cli.internal.program.UnloadableClass;
import dev.landfall.cli.internal.program.UserProgram;
import dev.landfall.cli.internal.report.Format;
import dev.landfall.internal.plan.WorkerMemory;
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

  @Mixin VerdictOptions verdicts = new VerdictOptions();

  @Mixin LocalOptions options = new LocalOptions();

  @Override
  public Integer call() throws IOException, InterruptedException {
    CheckReport report = check(verdicts.readAccepted());
    CommandEnvironment.current()
        .reportOutput()
        .println(format == Format.JSON ? report.json() : report.text());
    return verdicts.passes(report.verdict()) ? 0 : CommandException.FAILED;
  }

  private CheckReport check(AcceptedFindings accepted) throws IOException, InterruptedException {
    CapturedMain captured;
    try {
      captured = CapturedMain.inLocalMode(options);
    } catch (CommandException refusal) {
      return new CheckReport(List.of(findingOf(refusal)), List.of());
    }
    EngineLoader.require(options.engine());
    captured.printFailure();
    UserProgram program = captured.program();
    return new CheckReport(
        accepted.mark(MainFindings.of(captured)),
        captured.plans().stream()
            .map(
                plan ->
                    new CheckReport.Topology(
                        plan.submission().name(),
                        accepted.mark(TopologyFindings.of(program, plan)),
                        program.settingsOf(plan.submission()),
                        plan.workerCount(),
                        WorkerMemory.of(plan).slotMegabytes()))
            .toList());
  }

  /**
   * Returns the finding for a program that could not be run. Wrong usage says nothing about the
   * program, and is rethrown.
   */
  private static Finding findingOf(CommandException refusal) {
    FindingCode code;
    Throwable cause = refusal.getCause();
    if (cause instanceof DamagedEntry || (cause != null && UnloadableClass.isDamage(cause))) {
      code = FindingCode.DAMAGED_JAR;
    } else if (cause instanceof LinkageError error) {
      code =
          error instanceof NoClassDefFoundError
              ? FindingCode.MISSING_CLASS
              : FindingCode.MAIN_FAILED;
    } else if (refusal.status() == CommandException.FAILED) {
      code = FindingCode.NO_TOPOLOGY;
    } else {
      throw refusal;
    }
    return code.ofMessage(Optional.empty(), String.valueOf(refusal.getMessage()));
  }
}
