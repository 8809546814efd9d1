package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.dist.programs.Program;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Execution(ExecutionMode.CONCURRENT)
class LocalCommandIT {
  private static final String MAIN = Program.class.getName();

  @TempDir Path folder;

  @Test
  @Tag("full")
  void aCycleOfLargeTuplesFailsBeforeTheHeapIsExhausted() throws Exception {
    TopologyFolder ledger = TopologyFolder.in(folder);
    ledger.signal("flood");
    List<Object> command = new ArrayList<>(List.of(Home.LAUNCHER, "local", "--local-ttl", 600));
    command.addAll(
        List.of(
            ledger.arguments(Home.packPrograms(folder.resolve("app.jar")), "flink", "fat=true")));

    try (var child = new Child(folder, command, "-Xmx400m")) {
      child.assertExits(1);
      assertThat(child.err())
          .contains("The heap is nearly full", "behind the edge from \"relay\"")
          .doesNotContain("OutOfMemoryError");
    }
  }

  @Test
  void theWordCountRunsFromAnywhereThroughALink() throws Exception {
    Path spaced = Files.createDirectory(folder.resolve("a folder with spaces"));
    Path link = Files.createSymbolicLink(spaced.resolve("the launcher"), Home.LAUNCHER);
    Files.copy(Home.EXAMPLES, spaced.resolve("my app.jar"));

    try (var child =
        new Child(
            spaced,
            List.of(
                link,
                "local",
                "my app.jar",
                "dev.landfall.examples.WordCount",
                "--local-ttl",
                1))) {
      child.assertExits(0);

      assertThat(child.err())
          .isEqualTo("landfall: \"word-count\" runs on flink with 21 tasks; Ctrl-C stops it\n");
      assertThat(child.out())
          .containsPattern("count task 6 counted .*the=")
          .containsPattern("component +grouping +task +received +emitted +acked +failed")
          .containsPattern("count +fields +all +[1-9]");
      assertThat(child.temporaryFolder()).isEmptyDirectory();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"flink", "beam", "beam-direct"})
  @Tag("full")
  void aJarKeepsItsStaticsAndLibrariesAndAnInterruptedRunEndsInOrder(String engine)
      throws Exception {
    Path jar =
        Home.packPrograms(
            folder.resolve("fat.jar"),
            Home.outsideJar("picocli-4.6.3"),
            Home.outsideJar("jackson-core-2.20.0"),
            Home.outsideJar("guava-18.0"));
    // As Notepad saves it.
    Files.writeString(
        Files.createDirectory(folder.resolve(".storm")).resolve("storm.yaml"),
        "\ufeffgreeting: hello\r\nlandfall.engine: " + engine + "\r\n");

    try (Child child =
        Child.landfall(
            folder, "local", jar, MAIN, "run", "--own", "two words", "--local-ttl", 600)) {
      child.awaitOut("executed");
      assertThat(listeningAddresses(child))
          .isNotEmpty()
          .allMatch(address -> address.endsWith("0100007F"));
      child.terminate();
      child.assertExits(143);

      assertThat(child.err()).contains("runs on " + engine + " with").hasLineCount(1);
      assertThat(child.out())
          .contains(
              "static [run, --own, two words], greeting hello",
              "picocli.CommandLine from fat.jar",
              "JsonFactory from fat.jar",
              "Joiner from fat.jar",
              "Collector from nowhere")
          .containsPattern("(?s)cleaned up.*probe +shuffle +2 +[1-9]");
      assertThat(child.temporaryFolder()).isEmptyDirectory();
    }
  }

  @Test
  @Tag("full")
  void aTaskThatAddsAShutdownHookAfterCtrlCIsNoFailure() throws Exception {
    Path jar = Home.packPrograms(folder.resolve("app.jar"));
    try (Child child = Child.landfall(folder, "local", jar, MAIN, "hooks", "--local-ttl", 600)) {
      child.awaitOut("adding hooks");
      child.terminate();
      child.assertExits(143);
      assertThat(child.out() + child.err()).doesNotContain("Shutdown in progress");
      assertThat(child.temporaryFolder()).isEmptyDirectory();
    }
  }

  @Test
  @Tag("full")
  void theConfFolderHidesNoFileOfTheJar() throws Exception {
    Path own = Files.createDirectory(folder.resolve("own"));
    Path conf = Files.createDirectory(folder.resolve(".storm"));
    Files.writeString(own.resolve("log4j2.properties"), "the jar's");
    Files.writeString(conf.resolve("log4j2.properties"), "the folder's");
    Files.writeString(conf.resolve("storm.yaml"), "a: 1");
    Path jar = Home.addFiles(Home.packPrograms(folder.resolve("app.jar")), own);

    assertThat(
            Child.landfall(
                    folder, "local", jar, MAIN, "resources", "log4j2.properties", "storm.yaml")
                .result())
        .isEqualTo("the jar's\na: 1\n");
  }

  @Test
  @Tag("full")
  void anOptionBehindMainIsTakenWithANotice() throws Exception {
    Path jar = Home.packPrograms(folder.resolve("app.jar"));
    try (Child child =
        Child.landfall(
            folder, "local", jar, MAIN, "resources", "--engine=beam", "log4j2.properties")) {
      child.assertExits(0);
      assertThat(child.err())
          .contains("took --engine from behind", "put -- before")
          .hasLineCount(1);
      assertThat(child.out()).as("the installation's file has another name").isEqualTo("none\n");
    }
  }

  @Test
  @Tag("full")
  void anExceptionInABoltNamesItsTaskAndShowsTheUsersFrames() throws Exception {
    try (Child child =
        Child.landfall(
            folder,
            "local",
            Home.packPrograms(folder.resolve("app.jar")),
            MAIN,
            "throw",
            "--local-ttl",
            600)) {
      child.assertExits(1);

      assertThat(child.err())
          .contains(
              "Bolt \"probe\", task 2, failed", "The user's own fault", "Program$Probe.execute")
          .doesNotContain("dev.landfall.internal", "org.apache.flink");
    }
  }

  @Test
  @Tag("full")
  void aCleanupThatExitsDoesNotHangTheProcess() throws Exception {
    try (Child child =
        Child.landfall(
            folder,
            "local",
            Home.packPrograms(folder.resolve("app.jar")),
            MAIN,
            "exit",
            "--local-ttl",
            1)) {
      child.assertExits(7);

      assertThat(child.err()).contains("The shutdown was cut off");
      assertThat(child.out()).contains("Topology \"program\"");
    }
  }

  @Test
  @Tag("full")
  void stormsOwnBenchmarkJarRuns() throws Exception {
    try (Child child =
        Child.landfall(
            folder,
            "local",
            Home.outsideJar("storm-perf-2.6.0"),
            "org.apache.storm.perf.ConstSpoutIdBoltNullBoltTopo",
            2,
            "--local-ttl",
            0)) {
      child.awaitOut("Topology \"");

      child.assertExits(0);
      assertThat(child.out()).containsPattern("nullBolt +localOrShuffle +\\d+ +[1-9]");
    }
  }

  @Test
  @Tag("full")
  void conformancePrintsItsReport() throws Exception {
    Path launcher =
        Files.writeString(
            folder.resolve("one-rule"),
            "STORM_JAR_JVM_OPTS=-Dlandfall.conformance.rules=2.2 exec \"$@\"");
    try (var child =
        new Child(
            folder,
            List.of(
                "bash",
                launcher,
                Home.LAUNCHER,
                "conformance",
                "--engine",
                "beam-direct",
                "--format",
                "json"))) {
      child.assertExits(0);

      assertThat(child.err()).contains("[1/1] 2.2");
      assertThat(child.out())
          .startsWith(
              "{\"passed\":true,\"engines\":[\"beam-direct\"],\"results\":[{\"rule\":\"2.2\"");
    }
  }

  /** Returns the addresses on which the process listens, in the hexadecimal of Linux. */
  private static List<String> listeningAddresses(Child child) throws IOException {
    Path proc = Path.of("/proc", Long.toString(child.pid()));
    Set<String> open = new HashSet<>();
    for (File descriptor : proc.resolve("fd").toFile().listFiles()) {
      try {
        open.add(Files.readSymbolicLink(descriptor.toPath()).toString());
      } catch (NoSuchFileException closedMeanwhile) {
        // It was not one of the sockets that listen for the whole run.
      }
    }
    List<String> sockets = new ArrayList<>();
    for (File table :
        proc.resolve("net").toFile().listFiles((parent, name) -> name.matches("tcp6?"))) {
      sockets.addAll(Files.readAllLines(table.toPath()));
    }
    return sockets.stream()
        .map(line -> line.strip().split(" +", -1))
        .filter(columns -> columns[3].equals("0A") && open.contains("socket:[" + columns[9] + "]"))
        .map(columns -> columns[1].split(":", -1)[0])
        .toList();
  }
}
