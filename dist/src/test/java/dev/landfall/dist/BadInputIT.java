package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.internal.harness.Ports;
import dev.landfall.dist.programs.Program;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Bad input that only an installation can judge. {@code BadInputTest} has the rest. */
@Tag("full")
@Execution(ExecutionMode.CONCURRENT)
class BadInputIT {
  @TempDir static Path folder;

  @BeforeAll
  static void writeFiles() throws IOException {
    Home.packPrograms(folder.resolve("app.jar"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      local app.jar MAIN wide                     | 1 | MB of direct memory to connect its executors
      jar app.jar MAIN run                        | 1 | No cluster is named
          list --cluster 127.0.0.1:CLOSED | 1 | No Flink cluster answers at 127.0.0.1
          drpc-client -f words tide       | 2 | No DRPC server is named
          conformance --engine spark      | 2 | There is no engine "spark"
      """)
  void getsOneMessageAndNoStackTrace(String arguments, int status, String message)
      throws Exception {
    try (Child child =
        Child.landfall(
            folder,
            (Object[])
                arguments
                    .replace("MAIN", Program.class.getName())
                    .replace("CLOSED", Integer.toString(Ports.free()))
                    .split(" ", -1))) {
      child.assertExits(status);

      assertThat(child.err()).contains(message).hasLineCount(1);
      assertThat(child.out()).doesNotContain("\tat ");
    }
  }
}
