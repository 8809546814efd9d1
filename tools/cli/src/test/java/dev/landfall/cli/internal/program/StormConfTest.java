package dev.landfall.cli.internal.program;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.cli.programs.Modes;
import dev.landfall.cli.testing.CommandResult;
import dev.landfall.cli.testing.InProcessLandfall;
import dev.landfall.cli.testing.UserJar;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** storm.yaml and {@code -c} as people really write them. */
class StormConfTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"", "\ufeff", "# nothing yet\r\n#topology.workers: 3\r\n"})
  void aFileWithoutSettingsLeavesTheDefaults(String yaml) throws Exception {
    assertThat(valuesThatMainSees(yaml, "topology.workers")).containsExactly("Integer 1");
  }

  @Test
  void valuesHaveTheTypesThatStormGivesThem() throws Exception {
    assertThat(
            valuesThatMainSees(
                "\ufefftopology.workers: 3\r\nquoted: \"7\"\r\nlost: 1\r\n",
                "topology.workers",
                "quoted",
                "lost",
                "list",
                "-c",
                "lost=a=b, c",
                "-c",
                "list=[1,\"x\"]"))
        .containsExactly("Integer 3", "String 7", "String a=b, c", "JSONArray [1,\"x\"]");
  }

  @Test
  void aQuotedNumberThatStormRefusesIsNamedByFileAndLine() throws Exception {
    CommandResult result = local("# ours\r\n\r\ntopology.workers: \"3\"\r\n");

    result.assertRefused(2, ".storm/storm.yaml, line 3,");
    assertThat(result.err()).contains("Remove the quotes");
  }

  @Test
  void classNamesOfStorm0AreThePresentOnes() throws Exception {
    assertThat(
            valuesThatMainSees(
                "topology.multilang.serializer: backtype.storm.multilang.JsonSerializer\n",
                "topology.multilang.serializer"))
        .containsExactly("String org.apache.storm.multilang.JsonSerializer");
  }

  private List<String> valuesThatMainSees(String yaml, String... arguments) throws Exception {
    return local(yaml, arguments)
        .assertStatus(0)
        .out()
        .lines()
        .filter(line -> line.startsWith("setting: "))
        .map(line -> line.substring("setting: ".length()))
        .toList();
  }

  private CommandResult local(String yaml, String... arguments) throws Exception {
    Files.writeString(Files.createDirectory(folder.resolve(".storm")).resolve("storm.yaml"), yaml);
    Path jar = UserJar.ofPrograms().write(folder.resolve("app.jar"));
    List<Object> words =
        new ArrayList<>(List.of("local", "--local-ttl=0", jar, Modes.class.getName(), "conf"));
    words.addAll(List.of(arguments));
    return new InProcessLandfall(folder).run(words.toArray());
  }
}
