package dev.landfall.cli.internal;

import dev.landfall.cli.internal.check.CheckCommand;
import dev.landfall.cli.internal.cluster.JarCommand;
import dev.landfall.cli.internal.cluster.PackageCommand;
import dev.landfall.cli.internal.cluster.TopologyCommands;
import dev.landfall.cli.internal.conformance.ConformanceCommand;
import dev.landfall.cli.internal.drpc.DrpcClientCommand;
import dev.landfall.cli.internal.drpc.DrpcCommand;
import dev.landfall.cli.internal.explain.ExplainCommand;
import dev.landfall.cli.internal.fleet.FleetCommand;
import dev.landfall.cli.internal.local.LocalCommand;
import dev.landfall.cli.internal.process.CommandEnvironment;
import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.cli.internal.process.Exit;
import dev.landfall.cli.internal.process.OwnProcess;
import dev.landfall.cli.internal.process.TempFolder;
import dev.landfall.cli.internal.program.ConfOptions;
import dev.landfall.cli.internal.ui.UiCommand;
import dev.landfall.cli.internal.verify.VerifyCommand;
import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.nimbus.Unsupported;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.storm.utils.Utils;
import org.apache.storm.utils.VersionInfo;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Parses the command line, and turns a problem into one message and an exit status. */
@Command(
    name = "landfall",
    description = "Runs an unchanged Apache Storm topology on Apache Flink or Apache Beam.",
    subcommands = {
      FleetCommand.class,
      CheckCommand.class,
      ExplainCommand.class,
      VerifyCommand.class,
      LocalCommand.class,
      JarCommand.class,
      PackageCommand.class,
      UiCommand.class,
      DrpcCommand.class,
      DrpcClientCommand.class,
      ConformanceCommand.class
    })
public final class Landfall {

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this help.")
  boolean wantsHelp;

  public static void main(String[] args) {
    int status = CommandException.FAILED;
    try {
      status = run(args, new OwnProcess());
    } catch (Error e) {
      // The user's threads, or the hook of Exit.hold, would otherwise keep the JVM alive.
      e.printStackTrace(System.err);
    }
    Exit.with(status);
  }

  /** Runs one command, which prints to the standard streams, and returns its exit status. */
  public static int run(String[] args, CommandEnvironment environment) {
    environment.makeCurrent();
    return commands().execute(args);
  }

  static CommandLine commands() {
    CommandLine commands = new CommandLine(new Landfall());
    TopologyCommands.ALL.forEach(commands::addSubcommand);
    commands
        .setExpandAtFiles(false)
        .setPosixClusteredShortOptionsAllowed(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler(Landfall::wrongUsage)
        .setExecutionStrategy(Landfall::execute)
        .setExecutionExceptionHandler((problem, command, parsed) -> refuse(problem));
    // As with storm, whatever is not one of our options belongs to the user's main.
    commands.getSubcommands().values().stream()
        .filter(Landfall::runsMain)
        .forEach(command -> command.setUnmatchedOptionsArePositionalParams(true));
    return commands;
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

  @Command(
      name = "localconfvalue",
      description = "Prints a setting of storm.yaml, or Storm's default for it.")
  void localConfValue(@Parameters(paramLabel = "KEY") String key, @Mixin ConfOptions conf)
      throws IOException {
    conf.install();
    System.out.println(key + ": " + Utils.readStormConfig().get(key));
  }

  /** Exists only to appear in the help. The launcher script runs the warm-up itself. */
  @Command(
      name = "warm-up",
      description = "Makes later starts quicker. Run it once after unpacking, or changing Java.")
  @SuppressWarnings("DoNotCallSuggester") // Only picocli calls it.
  void warmUp() {
    throw CommandException.usage("warm-up takes no arguments. Run 'landfall warm-up'.");
  }

  @Command(name = "classpath", description = "Prints the class path on which a jar's main runs.")
  void classPath() {
    System.out.println(System.getProperty("java.class.path"));
  }

  private static boolean runsMain(CommandLine command) {
    return command.getCommandSpec().positionalParameters().stream()
        .anyMatch(parameter -> parameter.paramLabel().equals("MAIN"));
  }

  private static int execute(ParseResult parsed) {
    if (parsed.hasSubcommand()) {
      takenOptions(parsed.subcommand().commandSpec().commandLine(), parsed.originalArgs())
          .ifPresent(notice -> System.err.println("landfall: " + notice));
    }
    return new CommandLine.RunLast().execute(parsed);
  }

  private static Optional<String> takenOptions(CommandLine command, List<String> args) {
    return runsMain(command)
        ? OptionsBehindMain.notice(
            command.getCommandSpec(),
            args.subList(args.indexOf(command.getCommandName()) + 1, args.size()))
        : Optional.empty();
  }

  /** Prints the message of a known problem and returns the exit status. Rethrows any other. */
  private static int refuse(Exception problem) throws Exception {
    if (TempFolder.printIfCauseOf(problem)) {
      return CommandException.FAILED;
    }
    if (problem instanceof Engine.Refusal || problem instanceof Unsupported) {
      CommandException.failure(String.valueOf(problem.getMessage())).print();
      return CommandException.FAILED;
    }
    if (!(problem instanceof CommandException refusal)) {
      throw problem;
    }
    refusal.print();
    return refusal.status();
  }

  private static int wrongUsage(ParameterException problem, String[] args) {
    CommandLine command = problem.getCommandLine();
    String advice =
        problem instanceof UnmatchedArgumentException && runsMain(command)
            ? "Put -- before the arguments for main, or see"
            : takenOptions(command, List.of(args)).map(notice -> notice + " See").orElse("See");
    CommandException refusal =
        Stream.of(args)
            .limit(1)
            .flatMap(first -> StormOnlyCommands.refusalOf(first).stream())
            .findAny()
            .orElse(
                CommandException.usage(
                    "%s. %s '%s --help'."
                        .formatted(
                            problem.getMessage(),
                            advice,
                            command.getCommandSpec().qualifiedName())));
    refusal.print();
    return refusal.status();
  }
}
