package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.dist.programs.Program;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** {@code check} through the launcher. {@code CheckCommandTest} has its findings. */
@Execution(ExecutionMode.CONCURRENT)
class CheckIT {
  @Test
  void aMainThatExitsGetsItsReportWhichNamesTheExtraClassPath(@TempDir Path folder)
      throws Exception {
    Path jar = Home.packPrograms(folder.resolve("app.jar"));
    List<Object> command =
        List.of(
            "env",
            "STORM_EXT_CLASSPATH=" + folder,
            Home.LAUNCHER,
            "check",
            jar,
            Program.class.getName(),
            "leave");

    try (var child = new Child(folder, command)) {
      child.assertExits(0);

      assertThat(child.out())
          .startsWith("Topology \"program\": ready with warnings\n")
          .contains("warning ext-classpath\n", "note spout-cannot-replay in \"words\"\n")
          .endsWith("\nVerdict: ready with warnings\n");
      assertThat(child.temporaryFolder()).isEmptyDirectory();
    }
  }
}
