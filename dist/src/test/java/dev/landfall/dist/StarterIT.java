package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every main of storm-starter 0.10.0 and 1.2.2, on both backends. It needs Python 3 and Node. */
@Tag("full")
@Execution(ExecutionMode.CONCURRENT)
class StarterIT {
  private record Main(
      String version,
      String name,
      List<String> arguments,
      String refusal,
      String blocker,
      String output) {
    String className() {
      return name.startsWith("storm.")
          ? name
          : (version.startsWith("0") ? "" : "org.apache.") + "storm.starter." + name;
    }

    @Override
    public String toString() {
      return name + " " + version;
    }
  }

  static List<Main> mains() throws IOException {
    return Files.readAllLines(Home.resource("starter.csv")).stream()
        .skip(1)
        .map(line -> line.split(" *\\| *", 6))
        .flatMap(
            cells ->
                Stream.of(cells[0].split(" ", -1))
                    .map(
                        jar ->
                            new Main(
                                jar.equals("0") ? "0.10.0" : "1.2.2",
                                cells[1],
                                cells[2].isEmpty() ? List.of() : List.of(cells[2].split(" ", -1)),
                                cells[3],
                                cells[4],
                                cells[5])))
        .toList();
  }

  static Stream<Arguments> runs() throws IOException {
    return mains().stream()
        .flatMap(main -> Stream.of("flink", "beam").map(engine -> Arguments.of(main, engine)));
  }

  @ParameterizedTest
  @MethodSource("runs")
  void doesItsWorkOrIsRefusedWithTheCause(Main main, String engine, @TempDir Path folder)
      throws Exception {
    try (Child child = start(main, folder, "local", "--engine", engine)) {
      if (main.refusal().isEmpty()) {
        child.awaitOut(Pattern.compile(main.output()));
        List<ProcessHandle> subprocesses = child.descendants();
        child.terminate();
        child.assertExits(0, 143);
        assertThat(subprocesses.isEmpty())
            .as("has no subprocess")
            .isEqualTo(!main.name().startsWith("WordCountTopology"));
        assertThat(subprocesses).allMatch(each -> each.info().command().isEmpty());
      } else {
        child.assertExits(Integer.valueOf(main.refusal()));
        assertThat(child.out() + child.err()).containsPattern(main.output());
      }
    }
  }

  /** The test above holds the same rows to what a run does. */
  @ParameterizedTest
  @MethodSource("mains")
  void checkBlocksWhereARunFailsForACauseThatItCanSee(Main main, @TempDir Path folder)
      throws Exception {
    assertThat(main.blocker().isEmpty()).as("runs").isEqualTo(main.refusal().isEmpty());

    CheckResult result = CheckResult.of(start(main, folder, "check", "--format", "json"));

    if (List.of("", "unseen").contains(main.blocker())) {
      assertThat(result.blockers()).isEmpty();
      assertThat(result.topologies()).hasSize(1);
      assertThat(result.codes()).doesNotContain("possible-link-error", "main-failed-later");
      assertThat(result.codes().contains("python-2-script"))
          .isEqualTo(main.output().contains("SyntaxError"));
    } else {
      assertThat(result.blockers())
          .singleElement()
          .satisfies(
              blocker -> {
                assertThat(blocker.code()).isEqualTo(main.blocker());
                assertThat(blocker.cause()).containsPattern(main.output());
              });
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"0.10.0", "1.2.2"})
  void theListAndTheManualHaveEveryMain(String version) throws IOException {
    List<String> found = new ArrayList<>();
    try (var jar = new ZipFile(Home.outsideJar("storm-starter-" + version).toFile())) {
      for (ZipEntry entry :
          jar.stream()
              .filter(each -> each.getName().matches(".*storm/starter/[^$]*\\.class"))
              .toList()) {
        String bytes =
            new String(jar.getInputStream(entry).readAllBytes(), StandardCharsets.ISO_8859_1);
        if (bytes.contains("\1\0\4main\1") && bytes.contains("([Ljava/lang/String;)V")) {
          found.add(entry.getName().replace(".class", "").replace('/', '.'));
        }
      }
    }
    assertThat(mains().stream().filter(main -> main.version().equals(version)).map(Main::className))
        .containsExactlyInAnyOrderElementsOf(found);
    assertThat(Files.readString(Home.PATH.resolve("../../../docs/compatibility.md")))
        .contains(found.stream().map(name -> "`" + name.replaceAll(".*\\.", "") + "`").toList());
  }

  private static Child start(Main main, Path folder, String... subcommand) throws IOException {
    // Twitter and HBase are sought at a loopback port where nothing listens.
    int closed = Home.freePort();
    Files.writeString(Files.createDirectory(folder.resolve(".storm")).resolve("storm.yaml"), "");
    Files.writeString(
        folder.resolve(".storm/hbase-site.xml"),
        "<configuration><property><name>hbase.zookeeper.quorum</name><value>127.0.0.1:%d</value></property></configuration>"
            .formatted(closed));
    List<Object> command = new ArrayList<>(List.of(Home.LAUNCHER));
    command.addAll(List.of(subcommand));
    command.addAll(List.of(Home.outsideJar("storm-starter-" + main.version()), main.className()));
    command.addAll(main.arguments());
    return new Child(folder, command, "-Dtwitter4j.streamBaseURL=http://127.0.0.1:" + closed + "/");
  }
}
