package dev.landfall.benchmarks.internal.platform;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunProcessesTest {
  @Test
  void aRunLeavesOnlyItsLogs(@TempDir Path folder, @TempDir Path elsewhere) throws IOException {
    Path library = Files.createFile(elsewhere.resolve("library.jar"));
    try (var run = new RunProcesses(folder, Optional.empty())) {
      for (String name :
          List.of("nimbus.log", "flink/a.log", "flink/rpc.jar", "zk/log.1", "tmp/kafka/0.log")) {
        Files.createDirectories(run.path(name).getParent());
        Files.createFile(run.path(name));
      }
      Files.createSymbolicLink(run.path("lib"), elsewhere);
    }

    try (Stream<Path> left = Files.walk(folder)) {
      assertThat(left.map(file -> folder.relativize(file).toString()))
          .containsExactlyInAnyOrder("", "nimbus.log", "flink", "flink/a.log");
    }
    assertThat(library).exists();
  }
}
