package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.dist.programs.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * The launcher finds storm.yaml, and the locale does not matter. {@code StormConfTest} has the
 * forms that the file may take.
 */
@Tag("full")
@Execution(ExecutionMode.CONCURRENT)
class StormYamlIT {
  @TempDir Path folder;

  @BeforeEach
  void writeTheFileAsNotepadDoes() throws IOException {
    Files.writeString(
        Files.createDirectory(folder.resolve(".storm")).resolve("storm.yaml"),
        "\ufefftopology.workers: 3\r\nquoted: \"7\"\r\n");
  }

  @Test
  void aMainSeesTheSettings() throws Exception {
    Path jar = Home.packPrograms(folder.resolve("app.jar"));

    assertThat(
            landfall("local", jar, Program.class.getName(), "conf", "topology.workers", "quoted"))
        .isEqualTo("Integer 3\nString 7\n");
  }

  @Test
  void localconfvalueSeesTheSettings() throws Exception {
    assertThat(landfall("localconfvalue", "topology.workers")).isEqualTo("topology.workers: 3\n");
  }

  /** Runs in the locale of containers and cron, in which Storm would misread all but ASCII. */
  private String landfall(Object... arguments) throws Exception {
    List<Object> command =
        Stream.concat(Stream.of("env", "LC_ALL=C", Home.LAUNCHER), Stream.of(arguments)).toList();
    return new Child(folder, command).result();
  }
}
