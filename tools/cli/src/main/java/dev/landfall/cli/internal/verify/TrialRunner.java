package dev.landfall.cli.internal.verify;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.landfall.cli.internal.boot.Boot;
import dev.landfall.cli.internal.process.ScratchFolder;
import dev.landfall.cli.internal.process.ShortLivedJvm;
import dev.landfall.cli.internal.process.TempFolder;
import dev.landfall.cli.internal.verify.trial.Trial;
import dev.landfall.cli.internal.verify.trial.TrialFiles;
import dev.landfall.cli.internal.verify.trial.TrialMain;
import dev.landfall.cli.internal.verify.trial.TrialOutcome;
import dev.landfall.internal.worker.Folders;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Runs each trial in a new JVM, so that no static field, ZooKeeper node or state carries over, and
 * neither side reads the user's storm.yaml.
 */
final class TrialRunner {
  static final String STORM = "Storm";

  /**
   * The main class of real Storm's JVM. It is given by name, because this class path has no
   * storm-server.
   */
  private static final String ORACLE = "dev.landfall.conformance.internal.oracle.OracleMain";

  /** The options of this JVM that the user's code may need, and that two JVMs can share. */
  static final Pattern INHERITED =
      Pattern.compile(
          "(?s)(-D(?!com\\.sun\\.management)|--add-|--enable-|--sun-misc-|-ea"
              + "|-Xm[sx]|-Xss|-XX:((Initial|Max)(HeapSize|RAM)|MaxDirectMemorySize)).*");

  private static final Pattern ERROR_LINE =
      Pattern.compile("(landfall: (?!\".*\" runs on )|Caused by: |[\\w.$]+(Exception|Error)\\b).*");

  /** Longer than every time limit that a trial applies to itself. */
  private static final Duration HUNG = Duration.ofMinutes(20);

  private static final Duration POLL = Duration.ofMillis(100);

  private final List<Path> userJars;
  private final boolean showsLog;

  TrialRunner(List<Path> userJars, boolean showsLog) {
    this.userJars = userJars;
    this.showsLog = showsLog;
  }

  /** {@code engine} is {@link #STORM} or one of Landfall's. */
  TrialOutcome run(Trial trial, String engine) throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory(ScratchFolder.folder(), "trial");
    try {
      return run(trial, engine, folder);
    } finally {
      Folders.remove(folder);
    }
  }

  private TrialOutcome run(Trial trial, String engine, Path folder)
      throws IOException, InterruptedException {
    TrialFiles files = new TrialFiles(folder);
    files.write(trial);
    Path log = folder.resolve("log");
    List<String> command = java(folder);
    command.addAll(engine.equals(STORM) ? onStorm() : onLandfall(engine, folder));
    Process process =
        ShortLivedJvm.builder(command)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      process.getOutputStream().close();
      await(process, HUNG.plus(trial.bounds().time()).plus(trial.bounds().quiet()));
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly().waitFor();
    }
    if (showsLog) {
      Files.copy(log, System.err);
    }
    Optional<TrialOutcome> outcome = files.outcome();
    if (outcome.filter(each -> each.problem() == null).isEmpty() && ranOutOfRoom(log)) {
      throw TempFolder.full();
    }
    return outcome.isPresent() ? outcome.get() : failure(log, process.exitValue());
  }

  /** Gives up early on a full temporary folder, where Storm's daemons would try again for ever. */
  private static void await(Process process, Duration limit)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    while (!process.waitFor(POLL.toMillis(), TimeUnit.MILLISECONDS)
        && System.nanoTime() - start < limit.toNanos()) {
      if (TempFolder.isFull()) {
        throw TempFolder.full();
      }
    }
  }

  private static boolean ranOutOfRoom(Path log) throws IOException {
    try (Stream<String> lines = Files.lines(log, ISO_8859_1)) {
      return TempFolder.isFull() || lines.anyMatch(TempFolder::isReportedFull);
    }
  }

  private static List<String> java(Path folder) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(INHERITED.asMatchPredicate())
        .forEach(command::add);
    command.addAll(ShortLivedJvm.options());
    command.add("-Djava.io.tmpdir=" + folder);
    command.add("-Dstorm.log.dir=" + folder.resolve("logs"));
    command.add("-Dstorm.conf.file=defaults.yaml");
    command.add("-Dstorm.options=");
    command.add("-D" + TrialFiles.PROPERTY + "=" + folder);
    return command;
  }

  /**
   * Returns the arguments of real Storm's JVM. Of Landfall's core, that JVM gets only the jar with
   * the classes that rewritten old jars call.
   */
  private List<String> onStorm() throws IOException {
    Path core = Boot.home().resolve("lib/core");
    Stream<Path> own = classPath().filter(entry -> !entry.startsWith(core));
    List<Path> path = new ArrayList<>(Boot.jars("oracle"));
    path.addAll(Boot.jars("verify"));
    path.add(core.resolve("landfall-storm-api-compat.jar"));
    own.forEach(path::add);
    return List.of(
        "-Dstorm.jar=" + userJars.get(0),
        "-cp",
        join(path.stream()),
        ORACLE,
        "0",
        TrialMain.class.getName());
  }

  private List<String> onLandfall(String engine, Path folder) throws IOException {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "-javaagent:" + Boot.home().resolve("lib/cli/landfall-cli.jar"),
                "-cp",
                join(
                    classPath()
                        .filter(
                            entry ->
                                !userJars.contains(entry)
                                    && !Boot.confFolder().equals(Optional.of(entry)))),
                Boot.class.getName(),
                "local",
                "--engine=" + engine,
                "--config=" + Files.createFile(folder.resolve("empty.yaml"))));
    userJars.stream().skip(1).forEach(jar -> arguments.add("--jars=" + jar));
    if (showsLog) {
      arguments.add("--engine-log");
    }
    arguments.addAll(List.of(userJars.get(0).toString(), TrialMain.class.getName()));
    return arguments;
  }

  private static Stream<Path> classPath() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .map(Path::of);
  }

  private static String join(Stream<Path> entries) {
    return entries.map(Path::toString).collect(joining(File.pathSeparator));
  }

  /** Keeps the log, and quotes the innermost cause of its first exception. */
  private static TrialOutcome failure(Path log, int status) throws IOException {
    Path kept = Files.createTempFile("landfall-verify-", ".log");
    Files.move(log, kept, StandardCopyOption.REPLACE_EXISTING);
    List<String> errorLines =
        new String(Files.readAllBytes(kept), UTF_8)
            .lines()
            .filter(ERROR_LINE.asMatchPredicate())
            .toList();
    String cause =
        errorLines.stream()
            .skip(1)
            .takeWhile(line -> line.startsWith("Caused by: "))
            .reduce((outer, inner) -> inner)
            .or(() -> errorLines.stream().findFirst())
            .map(line -> line.replaceFirst("^(Caused by|landfall): ", ""))
            .orElse("its JVM ended with status " + status);
    return TrialOutcome.failed("it failed (%s). Its log is in %s.".formatted(cause, kept));
  }
}
