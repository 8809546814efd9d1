package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.internal.harness.Ports;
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

/** Options that a plain JVM takes work with each JVM that the command starts. */
@Execution(ExecutionMode.CONCURRENT)
class JvmOptionsIT {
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
  void aUserWhoTunesG1KeepsTheJvmsOwnCollector() throws Exception {
    String options = "JAVA_TOOL_OPTIONS=-XX:+UseStringDeduplication -Xlog:gc";

    assertThat(landfall(List.of(options), "version").result()).containsPattern("Using (G1|Serial)");
  }

  @Test
  void aBlankVariableHoldsNoOption() throws Exception {
    assertThat(landfall(List.of("STORM_JAR_JVM_OPTS= \t"), "version").result())
        .startsWith("Landfall ");
  }

  @ParameterizedTest
  @CsvSource({"-Xss1m, true", "-Xshare:on, false"})
  void theClassArchiveYieldsToTheUsersOwnSharing(String option, boolean isUsed) throws Exception {
    String flags =
        landfall(List.of("JAVA_TOOL_OPTIONS=-XX:+PrintCommandLineFlags " + option), "version")
            .result();

    assertThat(flags.contains("classes.jsa")).as(flags).isEqualTo(isUsed);
  }

  @Test
  @Tag("full")
  void theChecksOfAFleetStart() throws Exception {
    Files.copy(Home.EXAMPLES, folder.resolve("app.jar"));
    Files.writeString(folder.resolve("list"), "app.jar dev.landfall.examples.Trident shuffle");

    assertThat(landfall(List.of(optionsForEveryJvm()), "fleet", "list").result())
        .containsPattern("trident-shuffle +ready");
  }

  @Test
  @Tag("full")
  void theTrialsOfVerifyStart() throws Exception {
    assertThat(
            landfall(
                    List.of(optionsForEveryJvm(), "STORM_JAR_JVM_OPTS=-Xms64m -Xmx512m"),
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
  void theEnginesOfTheSuiteStart() throws Exception {
    assertThat(
            landfall(
                    List.of(
                        optionsForEveryJvm(),
                        "STORM_JAR_JVM_OPTS=-Dlandfall.conformance.rules=2.2"),
                    "conformance",
                    "--engine=flink",
                    "--format=json")
                .result())
        .startsWith("{\"passed\":true,\"engines\":[\"flink\"],\"results\":[{\"rule\":\"2.2\"");
  }

  /**
   * As a container's image may set them: a collector, a heap, and a port that only one JVM gets.
   */
  private static String optionsForEveryJvm() throws IOException {
    return "JAVA_TOOL_OPTIONS=-XX:+UseG1GC -Xms600m -Xmx600m -XX:TieredStopAtLevel=1"
        + " -agentlib:jdwp=transport=dt_socket,server=y,suspend=n,quiet=y,address=127.0.0.1:"
        + Ports.free();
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
