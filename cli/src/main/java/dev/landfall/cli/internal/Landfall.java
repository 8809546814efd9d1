package dev.landfall.cli.internal;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.nimbus.Unsupported;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.storm.utils.Utils;
import org.apache.storm.utils.VersionInfo;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Parses the command line, and turns a problem into one message and an exit status. */
@Command(
    name = "landfall",
    description = "Runs an unchanged Apache Storm topology on Apache Flink or Apache Beam.",
    subcommands = {
      LocalCommand.class,
      JarCommand.class,
      PackageCommand.class,
      DrpcClientCommand.class,
      ConformanceCommand.class
    })
public final class Landfall {
  private static final List<String> RUN_MAIN = List.of("local", "jar", "package");
  private static final CompletableFuture<Integer> STATUS = new CompletableFuture<>();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Shows this help.")
  boolean wantsHelp;

  public static void main(String[] args) {
    CommandLine commands = new CommandLine(new Landfall());
    TopologyCommands.ALL.forEach(commands::addSubcommand);
    commands
        .setExpandAtFiles(false)
        .setPosixClusteredShortOptionsAllowed(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setParameterExceptionHandler(Landfall::wrongUsage)
        .setExecutionExceptionHandler(
            (problem, command, parsed) -> {
              if (problem instanceof Engine.Refusal || problem instanceof Unsupported) {
                Refusal.failure(String.valueOf(problem.getMessage())).print();
                return Refusal.FAILED;
              }
              if (!(problem instanceof Refusal refusal)) {
                throw problem;
              }
              refusal.print();
              return refusal.status();
            });
    // As with storm, whatever is not one of our options belongs to the user's main.
    RUN_MAIN.forEach(
        name ->
            requireNonNull(commands.getSubcommands().get(name))
                .setUnmatchedOptionsArePositionalParams(true));
    int status = commands.execute(args);
    Scratch.remove();
    STATUS.complete(status);
    System.exit(status);
  }

  /**
   * Makes a {@code System.exit} wait for the command, and not hide its failure. The result
   * completes when one has been called.
   */
  static CompletableFuture<?> holdExit() {
    CompletableFuture<Boolean> exit = new CompletableFuture<>();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  exit.complete(true);
                  int status = STATUS.completeOnTimeout(Refusal.FAILED, 1, TimeUnit.MINUTES).join();
                  if (status != 0) {
                    Runtime.getRuntime().halt(status);
                  }
                }));
    return exit;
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

  @Command(name = "classpath", description = "Prints the class path on which a jar's main runs.")
  void classPath() {
    System.out.println(System.getProperty("java.class.path"));
  }

  private static int wrongUsage(ParameterException problem, String[] args) {
    String command = problem.getCommandLine().getCommandSpec().qualifiedName();
    Refusal refusal =
        Stream.of(args)
            .limit(1)
            .flatMap(first -> Daemons.refusalOf(first).stream())
            .findAny()
            .orElse(
                Refusal.usage(
                    problem.getMessage()
                        + (problem instanceof UnmatchedArgumentException
                                && RUN_MAIN.contains(problem.getCommandLine().getCommandName())
                            ? ". Put -- before the arguments for main, or see '"
                            : ". See '")
                        + command
                        + " --help'."));
    refusal.print();
    return refusal.status();
  }
}
