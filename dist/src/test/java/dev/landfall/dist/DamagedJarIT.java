package dev.landfall.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Jars from which Java cannot load what the topology needs, in a real process and on a real engine.
 * {@code DamagedJarTest} has the other kinds of damage.
 */
@Tag("full")
@Execution(ExecutionMode.CONCURRENT)
class DamagedJarIT {
  @TempDir static Path folder;

  @BeforeAll
  static void writeJars() throws IOException {
    SmallJar whole = SmallJar.compile(folder.resolve("classes"));
    for (String name : new String[] {"Helper", "ByName", "Unused"}) {
      whole
          .changing(name, bytes -> Arrays.copyOf(bytes, bytes.length / 2))
          .write(folder.resolve("cut-" + name + ".jar"));
    }
    whole.changing("Small", bytes -> "<html>".getBytes(UTF_8)).write(folder.resolve("garbage.jar"));

    whole.under("BOOT-INF/classes/").write(folder.resolve("spring.jar"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          local garbage.jar                  | 2 | The class com.example.Small is damaged
          package -o none.jar cut-Helper.jar | 1 | needs the class com.example.Helper, whose file is damaged
          jar spring.jar                     | 2 | spring.jar has Spring Boot's layout
          """)
  void getsOneMessageAndLeavesNoFile(String arguments, int status, String message)
      throws Exception {
    try (Child child =
        Child.landfall(folder, (Object[]) (arguments + " " + SmallJar.MAIN).split(" ", -1))) {
      child.assertExits(status);
      assertThat(child.err()).contains(message).hasLineCount(1);
      assertThat(child.out()).doesNotContain("\tat ");
      assertThat(child.temporaryFolder()).isEmptyDirectory();
    }
  }

  @Test
  void aClassThatATaskLoadsByNameIsNamedWithTheTask() throws Exception {
    try (Child child = Child.landfall(folder, "local", "cut-ByName.jar", SmallJar.MAIN)) {
      child.assertExits(1);
      assertThat(child.err())
          .contains("Bolt \"print\", task 2,", "The class com.example.ByName is damaged");
      assertThat(child.out() + child.err()).doesNotContain("\tat ");
    }
  }

  @Test
  void packagePassesOverAnUnusedClassWarnsOfSettingsAndWritesForTheOwnerAlone() throws Exception {
    try (Child child =
        Child.landfall(
            folder,
            "package",
            "-o",
            "job.jar",
            "-c",
            "topology.worker.childopts=-Xmx1g",
            "-c",
            "landfall.layout=pinned",
            "cut-Unused.jar",
            SmallJar.MAIN)) {
      child.assertExits(0);
      assertThat(child.err())
          .containsOnlyOnce("landfall: Without effect: landfall.layout.")
          .doesNotContain("childopts");
    }

    assertThat(Files.getPosixFilePermissions(folder.resolve("job.jar")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }
}
