package dev.landfall.cli.internal.conformance;

import dev.landfall.cli.internal.boot.Boot;
import dev.landfall.cli.internal.process.CommandEnvironment;
import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.cli.internal.process.ShortLivedJvm;
import dev.landfall.cli.internal.process.TempFolder;
import dev.landfall.cli.internal.report.Format;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code landfall conformance}. The suite has its own class path, and so its own process. */
@Command(
    name = "conformance",
    sortOptions = false,
    description =
        "Runs Storm's rules on real Storm and on each engine, and prints a table of rules by engines.")
public final class ConformanceCommand implements Callable<Integer> {
  private static final String MAIN = "dev.landfall.conformance.internal.Main";
  private static final String SETTINGS = "landfall.conformance.";

  /** Each engine keeps its files in the suite's folder, where a lack of room would fail rules. */
  private static final long ROOM = 128 * TempFolder.MEGABYTE;

  @Option(
      names = "--engine",
      split = ",",
      paramLabel = "ENGINE",
      description = "storm, flink, beam, beam-direct or one from --jars (default: all).")
  List<String> engines = new ArrayList<>();

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
  Format format = Format.TEXT;

  @Option(
      names = "--jars",
      split = ",",
      paramLabel = "JAR",
      description = "Jars that provide more engines.")
  List<Path> jars = new ArrayList<>();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (System.getProperty(SETTINGS + "directory") == null) {
      TempFolder.requireRoom(ROOM);
    }
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ShortLivedJvm.options());
    command.add("-Dlandfall.home=" + Boot.home());
    // This configuration keeps the log of ZooKeeper, which some rules start, out of the report.
    command.add(
        "-Dlog4j.configurationFile=" + Boot.home().resolve("conf/landfall-log4j2.properties"));
    command.add("-Djava.io.tmpdir=" + TempFolder.path());
    System.getProperties().stringPropertyNames().stream()
        .filter(key -> key.startsWith(SETTINGS))
        .forEach(key -> command.add("-D" + key + "=" + System.getProperty(key)));
    command.addAll(List.of("-cp", classPath(), MAIN, format.name().toLowerCase(Locale.ROOT)));
    command.addAll(engines);
    Process suite = ShortLivedJvm.builder(command).inheritIO().start();
    // The engines end with the suite, as their standard input closes.
    CommandEnvironment.current().addShutdownHook(new Thread(suite::destroy));
    return suite.waitFor();
  }

  private String classPath() {
    StringJoiner path = new StringJoiner(File.pathSeparator);
    Stream.of("core", "conformance")
        .forEach(
            folder -> path.add(Boot.home().resolve("lib").resolve(folder) + File.separator + "*"));
    for (Path jar : jars) {
      if (!Files.isRegularFile(jar)) {
        throw CommandException.usage(
            "There is no jar at " + jar.toAbsolutePath() + ". Check the path in --jars.");
      }
      path.add(jar.toString());
    }
    return path.toString();
  }
}
