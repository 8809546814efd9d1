package dev.landfall.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A process of a test, with its output in files and a temporary folder of its own. */
final class Child implements AutoCloseable {
  private static final Duration LIMIT = Duration.ofMinutes(5);

  private final Process process;
  private final Path folder;

  /** Starts {@code command} in {@code directory}, which is also its user's home. */
  Child(Path directory, List<?> command, String... jvmOptions) throws IOException {
    folder = Files.createTempDirectory(directory, "child");
    Files.createDirectory(folder.resolve("tmp"));
    var builder =
        new ProcessBuilder(command.stream().map(String::valueOf).toList())
            .directory(directory.toFile())
            .redirectOutput(folder.resolve("out").toFile())
            .redirectError(folder.resolve("err").toFile());
    builder.environment().put("HOME", directory.toString());
    builder
        .environment()
        .put(
            "STORM_JAR_JVM_OPTS",
            String.join(" ", Home.QUICK_JVM)
                + " "
                + String.join(" ", jvmOptions)
                + " '-Djava.io.tmpdir="
                + folder.resolve("tmp")
                + "'");
    process = builder.start();
  }

  static Child landfall(Path directory, Object... arguments) throws IOException {
    return new Child(
        directory, Stream.concat(Stream.of(Home.LAUNCHER), Stream.of(arguments)).toList());
  }

  static Child java(Path directory, List<Path> classPath, Object... arguments) throws IOException {
    return new Child(directory, javaCommand(directory, classPath, arguments));
  }

  static List<Object> javaCommand(Path directory, List<Path> classPath, Object... arguments) {
    List<Object> command =
        new ArrayList<>(List.of(Path.of(System.getProperty("java.home"), "bin", "java")));
    command.addAll(Home.QUICK_JVM);
    command.addAll(
        List.of(
            "-Djava.io.tmpdir=" + directory,
            "-cp",
            classPath.stream().map(Path::toString).collect(joining(File.pathSeparator))));
    command.addAll(List.of(arguments));
    return command;
  }

  long pid() {
    return process.pid();
  }

  String out() throws IOException {
    return new String(Files.readAllBytes(folder.resolve("out")), UTF_8);
  }

  String err() throws IOException {
    return Files.readString(folder.resolve("err"));
  }

  Path temporaryFolder() {
    return folder.resolve("tmp");
  }

  void awaitOut(String text) throws IOException {
    awaitOut(Pattern.compile(text, Pattern.LITERAL));
  }

  void awaitOut(Pattern text) throws IOException {
    await()
        .atMost(LIMIT)
        .pollInterval(Duration.ofMillis(250))
        .until(() -> !process.isAlive() || text.matcher(out()).find());
    assertThat(text.matcher(out()).find()).as("prints %s, but:%n%s", text, lastOutput()).isTrue();
  }

  List<ProcessHandle> descendants() {
    return process.descendants().toList();
  }

  private String lastOutput() throws IOException {
    String out = out();
    return out.substring(Math.max(0, out.length() - 4000)) + err();
  }

  /** Asks it to end, which the JVM takes as it takes Ctrl-C. */
  void terminate() {
    process.destroy();
  }

  void signal(String name) throws IOException, InterruptedException {
    new Child(folder, List.of("bash", "-c", "kill -" + name + " " + pid())).result();
  }

  /** Returns the output of a process that must succeed. */
  String result() throws IOException, InterruptedException {
    try (Child unused = this) {
      assertExits(0);
      return out();
    }
  }

  void assertExits(Integer... anyOf) throws IOException, InterruptedException {
    boolean hasEnded = process.waitFor(LIMIT.toSeconds(), TimeUnit.SECONDS);
    assertThat(hasEnded).as("has ended, after%n%s", lastOutput()).isTrue();
    assertThat(process.exitValue()).as("status, after%n%s", lastOutput()).isIn(List.of(anyOf));
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().onExit().join();
  }
}
