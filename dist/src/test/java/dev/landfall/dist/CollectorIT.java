package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A JVM with two collectors does not start, so the user's choice must be the only one. */
@Execution(ExecutionMode.CONCURRENT)
class CollectorIT {
  private static final String G1_FOR_EVERY_JVM =
      "JAVA_TOOL_OPTIONS=-XX:+UseG1GC -XX:TieredStopAtLevel=1";

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '"',
      textBlock =
          """
          STORM_JAR_JVM_OPTS=,                                Parallel
          STORM_JAR_JVM_OPTS=-XX:+UseGCOverheadLimit -Da=b@c, Parallel
          STORM_JAR_JVM_OPTS=-XX:+UseG1GC,                    G1
          JAVA_TOOL_OPTIONS=-Xss1m -XX:+UseG1GC,              G1
          JDK_JAVA_OPTIONS=-XX:+UseSerialGC,                  Serial
          _JAVA_OPTIONS=-XX:+UseG1GC,                         G1
          STORM_JAR_JVM_OPTS=@options,                        Serial
          JDK_JAVA_OPTIONS=-Xss1m '@options',                 Serial
          JAVA_TOOL_OPTIONS=-XX:VMOptionsFile=options,        Serial
          """)
  void theLauncherChoosesOnlyWhereTheUserHasNot(String variable, String collector)
      throws Exception {
    Files.writeString(folder.resolve("options"), "-XX:+UseSerialGC");

    assertThat(landfall(List.of(variable + " -Xlog:gc"), "version").result())
        .contains("Using " + collector, "Landfall ");
  }

  @Test
  @Tag("full")
  void theChecksOfAFleetTakeTheEnvironmentsCollector() throws Exception {
    Files.copy(Home.EXAMPLES, folder.resolve("app.jar"));
    Files.writeString(folder.resolve("list"), "app.jar dev.landfall.examples.Trident shuffle");

    assertThat(landfall(List.of(G1_FOR_EVERY_JVM), "fleet", "list").result())
        .containsPattern("trident-shuffle +ready");
  }

  @Test
  @Tag("full")
  void theTrialsOfVerifyTakeTheEnvironmentsCollector() throws Exception {
    assertThat(
            landfall(
                    List.of(G1_FOR_EVERY_JVM),
                    "verify",
                    Home.EXAMPLES,
                    "dev.landfall.examples.WordCount",
                    "--replay",
                    Home.resource("recordings/word-count-1.recording"))
                .result())
        .endsWith("Verdict: equal\n");
  }

  @Test
  @Tag("full")
  void theEnginesOfTheSuiteTakeTheEnvironmentsCollector() throws Exception {
    assertThat(
            landfall(
                    List.of(
                        G1_FOR_EVERY_JVM, "STORM_JAR_JVM_OPTS=-Dlandfall.conformance.rules=2.2"),
                    "conformance",
                    "--engine=flink",
                    "--format=json")
                .result())
        .startsWith("{\"passed\":true,\"engines\":[\"flink\"],\"results\":[{\"rule\":\"2.2\"");
  }

  /** Without the options that {@link Child} gives, since they name a collector. */
  private Child landfall(List<String> variables, Object... arguments) throws IOException {
    List<Object> command = new ArrayList<>(List.of("env", "STORM_JAR_JVM_OPTS="));
    command.addAll(variables);
    command.add(Home.LAUNCHER);
    command.addAll(List.of(arguments));
    return new Child(folder, command);
  }
}
