package dev.landfall.cli.internal.explain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.programs.Modes;
import dev.landfall.cli.testing.CommandResult;
import dev.landfall.cli.testing.InProcessLandfall;
import dev.landfall.cli.testing.TestFiles;
import dev.landfall.cli.testing.UserJar;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExplainCommandTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"explain", "local"})
  void aPageThatCannotBeWrittenIsRefusedBeforeMainRuns(String command) throws Exception {
    Path jar = UserJar.ofPrograms().write(folder.resolve("app.jar"));
    byte[] before = Files.readAllBytes(jar);

    CommandResult result =
        new InProcessLandfall(folder)
            .run(command, "--html", folder.resolve("./app.jar"), jar, Modes.class.getName(), "run");

    assertThat(result.assertStatus(2).out()).isEmpty();
    assertThat(result.err())
        .matches(
            "landfall: Cannot write the page to \\S+app.jar: it is one of the topology's jars\\. Give --html another file\\.\n");
    assertThat(jar).hasBinaryContent(before);
  }

  @Test
  void itExplainsAnOldJar() throws Exception {
    CommandResult result =
        new InProcessLandfall(folder)
            .run(
                "explain",
                "--local-ttl=0",
                "--key",
                "count=the",
                TestFiles.outsideJar("storm-starter-0.10.0"),
                "storm.starter.WordCountTopology");

    assertThat(result.assertStatus(0).out())
        .containsPattern(
            "split +count +default +fields\\(word\\) +HASH +fields \\(split to count\\)")
        .containsPattern("word = string \"the\" \\(type assumed\\) goes to task \\d+");
  }
}
