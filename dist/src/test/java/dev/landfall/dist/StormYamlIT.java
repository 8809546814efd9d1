package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.dist.programs.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** storm.yaml and {@code -c} as people really write them. */
@Execution(ExecutionMode.CONCURRENT)
class StormYamlIT {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"", "\ufeff", "# nothing yet\r\n#topology.workers: 3\r\n"})
  void aFileWithoutSettingsLeavesTheDefaults(String text) throws Exception {
    try (Child child = printing(text, "topology.workers")) {
      child.assertExits(0);
      assertThat(child.out()).isEqualTo("Integer 1\n");
    }
  }

  @Test
  void valuesHaveTheTypesThatStormGivesThem() throws Exception {
    String text = "\ufefftopology.workers: 3\r\nquoted: \"7\"\r\nlost: 1\r\n";
    try (Child child =
        printing(
            text,
            "topology.workers",
            "quoted",
            "lost",
            "list",
            "-c",
            "lost=a=b, c",
            "-c",
            "list=[1,\"x\"]")) {
      child.assertExits(0);
      assertThat(child.out().lines())
          .containsExactly("Integer 3", "String 7", "String a=b, c", "JSONArray [1,\"x\"]");
    }
  }

  @Test
  void aQuotedNumberThatStormRefusesIsNamedByFileAndLine() throws Exception {
    try (Child child = printing("# ours\r\n\r\ntopology.workers: \"3\"\r\n")) {
      child.assertExits(2);
      assertThat(child.err())
          .contains(".storm/storm.yaml, line 3,", "Remove the quotes")
          .hasLineCount(1);
    }
  }

  @Test
  void classNamesOfStorm0AreThePresentOnes() throws Exception {
    try (Child child =
        printing(
            "topology.multilang.serializer: backtype.storm.multilang.JsonSerializer\n",
            "topology.multilang.serializer")) {
      child.assertExits(0);
      assertThat(child.out()).isEqualTo("String org.apache.storm.multilang.JsonSerializer\n");
    }
  }

  private Child printing(String yaml, String... arguments) throws IOException {
    Files.writeString(Files.createDirectory(folder.resolve(".storm")).resolve("storm.yaml"), yaml);
    List<Object> all =
        new ArrayList<>(
            List.of(
                "local",
                Home.packPrograms(folder.resolve("app.jar")),
                Program.class.getName(),
                "conf"));
    all.addAll(List.of(arguments));
    // The locale of containers and cron, in which Storm would misread all but ASCII.
    all.addAll(0, List.of("env", "LC_ALL=C", Home.LAUNCHER));
    return new Child(folder, all);
  }
}
