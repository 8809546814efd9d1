package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Temporary folders that do not serve. It needs root, to mount a small one for each command. */
@Tag("full")
@Execution(ExecutionMode.CONCURRENT)
class TempFolderIT {
  /** Its arguments are the mount options, the folder and the command. It lists what is left. */
  private static final String SCRIPT =
      """
      mount -t tmpfs -o "$1" none disk || exit 99
      STORM_JAR_JVM_OPTS+=" '-Djava.io.tmpdir=$PWD/$2'" "${@:3}"
      status=$?
      find disk -mindepth 1 -printf 'left behind: %p\\n'
      exit $status
      """;

  @TempDir static Path folder;

  @BeforeAll
  static void writeJars() throws IOException {
    Files.createDirectory(folder.resolve("disk"));
    SmallJar small = SmallJar.compile(folder.resolve("classes"));
    small.write(folder.resolve("app.jar"));
    small.with("resources/big", new byte[30 << 20]).write(folder.resolve("big.jar"));
    Files.copy(Home.outsideJar("storm-starter-0.10.0"), folder.resolve("old.jar"));
  }

  /** In order, the full ones strike staging, the plan, the engine, a worker and a trial. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          size=4k   | disk/gone | does not exist  | check app.jar MAIN
          ro        | disk      | is not writable | explain app.jar MAIN
          size=16k  | disk      | is full         | check old.jar storm.starter.ExclamationTopology
          size=4k   | disk      | is full         | package -o job.jar app.jar MAIN
          size=2m   | disk      | is full         | local --engine beam app.jar MAIN
          size=30m  | disk      | is full         | local big.jar MAIN
          size=100k | disk      | is full         | verify app.jar MAIN
          size=2m   | disk      | is full         | conformance
          """)
  void oneMessageNamesTheFolderAndNothingIsLeft(
      String mountOptions, String temp, String fault, String arguments) throws Exception {
    List<Object> command =
        new ArrayList<>(
            List.of(
                "unshare",
                "--mount",
                "bash",
                "-c",
                SCRIPT,
                "-",
                mountOptions,
                temp,
                Home.LAUNCHER));
    command.addAll(List.of(arguments.replace("MAIN", SmallJar.MAIN).split(" ", -1)));
    try (var child = new Child(folder, command)) {
      child.assertExits(1);
      assertThat(child.err())
          .containsOnlyOnce("The temporary folder %s %s.".formatted(folder.resolve(temp), fault));
      assertThat(child.out() + child.err()).doesNotContain("\tat ", "left behind");
    }
  }
}
