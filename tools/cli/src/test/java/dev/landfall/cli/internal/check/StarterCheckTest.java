package dev.landfall.cli.internal.check;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.testing.CheckOutput;
import dev.landfall.cli.testing.InProcessLandfall;
import dev.landfall.cli.testing.TestFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * {@code check} for every main of storm-starter 0.10.0 and 1.2.2. {@code StarterIT} holds the same
 * rows of starter.csv to what a run does.
 */
@Tag("full")
class StarterCheckTest {
  private static final Map<String, InProcessLandfall> BY_VERSION = new HashMap<>();

  @TempDir static Path folder;

  private record StarterMain(
      String version,
      String name,
      List<String> arguments,
      String failingStatus,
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

  @BeforeAll
  static void makeOneClassPathPerJar() throws IOException {
    BY_VERSION.put("0.10.0", new InProcessLandfall(folder));
    BY_VERSION.put("1.2.2", new InProcessLandfall(folder));
  }

  @AfterAll
  static void cleanUp() throws IOException {
    BY_VERSION.clear();
    // The blob store's example writes it to the working directory.
    Files.deleteIfExists(Path.of("blacklist.txt"));
  }

  static List<StarterMain> mains() throws IOException {
    return Files.readAllLines(TestFiles.resource("starter.csv")).stream()
        .skip(1)
        .map(line -> line.split(" *\\| *", 6))
        .flatMap(
            cells ->
                Stream.of(cells[0].split(" ", -1))
                    .map(
                        jar ->
                            new StarterMain(
                                jar.equals("0") ? "0.10.0" : "1.2.2",
                                cells[1],
                                cells[2].isEmpty() ? List.of() : List.of(cells[2].split(" ", -1)),
                                cells[3],
                                cells[4],
                                cells[5])))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("mains")
  void checkBlocksWhereARunFailsForACauseThatItCanSee(StarterMain main) throws Exception {
    assertThat(main.blocker().isEmpty()).as("runs").isEqualTo(main.failingStatus().isEmpty());
    List<Object> words =
        new ArrayList<>(List.of("--local-ttl=1", jarOf(main.version()), main.className()));
    words.addAll(main.arguments());

    CheckOutput result = BY_VERSION.get(main.version()).check(words.toArray());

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
    try (var jar = new ZipFile(jarOf(version).toFile())) {
      for (ZipEntry entry :
          jar.stream()
              .filter(each -> each.getName().matches(".*storm/starter/[^$]*\\.class"))
              .toList()) {
        String bytes = new String(jar.getInputStream(entry).readAllBytes(), ISO_8859_1);
        if (bytes.contains("\1\0\4main\1") && bytes.contains("([Ljava/lang/String;)V")) {
          found.add(entry.getName().replace(".class", "").replace('/', '.'));
        }
      }
    }
    assertThat(
            mains().stream()
                .filter(main -> main.version().equals(version))
                .map(StarterMain::className))
        .containsExactlyInAnyOrderElementsOf(found);
    assertThat(Files.readString(Path.of("../../docs/compatibility.md")))
        .contains(found.stream().map(name -> "`" + name.replaceAll(".*\\.", "") + "`").toList());
  }

  private static Path jarOf(String version) {
    return TestFiles.outsideJar("storm-starter-" + version);
  }
}
