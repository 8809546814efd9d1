package dev.landfall.cli.internal.verify;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TrialRunnerTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "-Xms256m",
        "-Xmx512m",
        "-XX:MaxHeapSize=512m",
        "-XX:MaxRAMPercentage=75",
        "-XX:MaxDirectMemorySize=2g",
        "-Dregion=north"
      })
  void aTrialGetsTheUsersMemoryAndProperties(String option) {
    assertThat(option).matches(TrialRunner.INHERITED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-XX:+UseParallelGC",
        "-Dcom.sun.management.jmxremote.port=9010",
        "-javaagent:landfall-cli.jar"
      })
  void aTrialGetsNoCollectorPortOrAgent(String option) {
    assertThat(option).doesNotMatch(TrialRunner.INHERITED);
  }
}
