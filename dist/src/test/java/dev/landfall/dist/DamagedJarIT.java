package dev.landfall.dist;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jars from which Java cannot load what the topology needs. */
@Execution(ExecutionMode.CONCURRENT)
class DamagedJarIT {
  @TempDir static Path folder;

  @BeforeAll
  static void writeJars() throws IOException {
    SmallJar whole = SmallJar.compile(folder.resolve("classes"));
    for (String name : new String[] {"Print", "Helper", "ByName", "Unused"}) {
      whole
          .changing(name, bytes -> Arrays.copyOf(bytes, bytes.length / 2))
          .write(folder.resolve("cut-" + name + ".jar"));
    }
    whole.changing("Small", bytes -> "<html>".getBytes(UTF_8)).write(folder.resolve("garbage.jar"));
    whole.withRelease("Print", 70).write(folder.resolve("future.jar"));
    whole.under("BOOT-INF/classes/").write(folder.resolve("spring.jar"));
    Path entry =
        whole
            .with("resources/words.txt", "intact".getBytes(UTF_8))
            .write(folder.resolve("entry.jar"));
    Files.writeString(
        entry, Files.readString(entry, ISO_8859_1).replace("intact", "broken"), ISO_8859_1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          local garbage.jar                  | 2 | The class com.example.Small is damaged
          local cut-Print.jar                | 1 | The class com.example.Print is damaged
          local cut-Helper.jar               | 1 | needs the class com.example.Helper, whose file is damaged
          package -o none.jar cut-Helper.jar | 1 | needs the class com.example.Helper, whose file is damaged
          package -o none.jar entry.jar      | 2 | The entry resources/words.txt of
          jar spring.jar                     | 2 | spring.jar has Spring Boot's layout
          local future.jar                   | 1 | Point JAVA_HOME at Java 70 or later
          """)
  void getsOneMessage(String arguments, int status, String message) throws Exception {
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

  @ParameterizedTest
  @CsvSource({
    "garbage.jar, damaged-jar, com.example.Small",
    "cut-Print.jar, damaged-jar, com.example.Print",
    "cut-Helper.jar, damaged-jar, com.example.Helper",
    "entry.jar, damaged-jar, resources/words.txt",
    "spring.jar, missing-class, BOOT-INF/classes/"
  })
  void checkFindsOneBlocker(String jar, String code, String cause) throws Exception {
    assertThat(CheckResult.run(folder, jar, SmallJar.MAIN).blockers())
        .singleElement()
        .satisfies(
            blocker -> {
              assertThat(blocker.code()).isEqualTo(code);
              assertThat(blocker.cause()).contains(cause);
            });
  }

  @Test
  void aDamagedClassThatNothingUsesIsPackagedForTheOwnerAlone() throws Exception {
    Child.landfall(folder, "package", "-o", "job.jar", "cut-Unused.jar", SmallJar.MAIN).result();

    assertThat(Files.getPosixFilePermissions(folder.resolve("job.jar")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }
}
