package dev.landfall.cli.internal;

import static java.util.Objects.requireNonNull;

import org.apache.storm.utils.VersionInfo;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Parses the command line, and turns a problem into one message and an exit status. */
@Command(
    name = "landfall",
    description = "Runs an unchanged Apache Storm topology on Apache Flink or Apache Beam.",
    subcommands = {LocalCommand.class, ConformanceCommand.class})
public final class Landfall {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this help.")
  boolean wantsHelp;

  public static void main(String[] args) {
    CommandLine commands =
        new CommandLine(new Landfall())
            .setExpandAtFiles(false)
            .setPosixClusteredShortOptionsAllowed(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setParameterExceptionHandler(Landfall::wrongUsage)
            .setExecutionExceptionHandler(
                (problem, command, parsed) -> {
                  if (!(problem instanceof Refusal refusal)) {
                    throw problem;
                  }
                  refusal.print();
                  return refusal.status();
                });
    // As with storm, whatever is not one of our options belongs to the user's main.
    requireNonNull(commands.getSubcommands().get("local"))
        .setUnmatchedOptionsArePositionalParams(true);
    int status = commands.execute(args);
    Scratch.remove();
    System.exit(status);
  }

  @Command(
      name = "version",
      description = "Shows the versions of Landfall and of the Storm that it matches.")
  void version() {
    System.out.println(
        "Landfall "
            + Landfall.class.getPackage().getImplementationVersion()
            + " (Storm "
            + VersionInfo.getVersion()
            + ")");
  }

  private static int wrongUsage(ParameterException problem, String[] args) {
    String command = problem.getCommandLine().getCommandSpec().qualifiedName();
    Refusal refusal =
        Refusal.usage(
            problem.getMessage()
                + (problem instanceof UnmatchedArgumentException && command.endsWith("local")
                    ? ". Put -- before the arguments for main, or see '"
                    : ". See '")
                + command
                + " --help'.");
    refusal.print();
    return refusal.status();
  }
}
