package dev.landfall.cli.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.testing.InProcessLandfall;
import dev.landfall.cli.testing.UserJar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jars from which Java cannot load what the topology needs. */
class DamagedJarTest {
  private static final String MAIN = "com.example.Small";

  @TempDir static Path folder;

  @BeforeAll
  static void writeJars() throws IOException {
    UserJar whole = UserJar.compile("small", folder);
    for (String name : List.of("Print", "Helper", "Unused")) {
      whole
          .changing("com.example." + name, bytes -> Arrays.copyOf(bytes, bytes.length / 2))
          .write(folder.resolve("cut-" + name + ".jar"));
    }
    whole.changing(MAIN, bytes -> "<html>".getBytes(UTF_8)).write(folder.resolve("garbage.jar"));
    whole.withRelease("com.example.Print", 70).write(folder.resolve("future.jar"));
    whole.under("BOOT-INF/classes/").write(folder.resolve("spring.jar"));
    Path entry = whole.with("resources/words.txt", "intact").write(folder.resolve("entry.jar"));
    Files.writeString(
        entry, Files.readString(entry, ISO_8859_1).replace("intact", "broken"), ISO_8859_1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          local garbage.jar             | 2 | The class com.example.Small is damaged
          local cut-Print.jar           | 1 | The class com.example.Print is damaged
          local cut-Helper.jar          | 1 | needs the class com.example.Helper, whose file is damaged
          package -o none.jar entry.jar | 2 | The entry resources/words.txt of
          jar spring.jar                | 2 | spring.jar has Spring Boot's layout
          local future.jar              | 1 | Point JAVA_HOME at Java 70 or later
          """)
  void getsOneMessage(String line, int status, String message) throws Exception {
    InProcessLandfall.runLine(folder, line + " " + MAIN).assertRefused(status, message);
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
    assertThat(new InProcessLandfall(folder).check(folder.resolve(jar), MAIN).blockers())
        .singleElement()
        .satisfies(
            blocker -> {
              assertThat(blocker.code()).isEqualTo(code);
              assertThat(blocker.cause()).contains(cause);
            });
  }

  @Test
  void aDamagedClassThatNothingUsesIsNoBlocker() throws Exception {
    assertThat(
            new InProcessLandfall(folder).check(folder.resolve("cut-Unused.jar"), MAIN).blockers())
        .isEmpty();
  }
}
