package dev.landfall.internal.supervisor;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JvmTuningTest {
  @ParameterizedTest
  @CsvSource({"50, 2, 5", "500, 2, 48", "5000, 16, 48"})
  void aWideWorkerGetsMoreCompilerThreads(int executors, int cores, int threads) {
    assertThat(JvmTuning.compilers(executors, cores)).contains("-XX:CICompilerCount=" + threads);
  }

  /** A JVM refuses to start with only one. */
  @ParameterizedTest
  @CsvSource({"1, 1", "12, 1", "70, 8", "5000, 128"})
  void noWorkerGetsFewerThanItsJvmWouldStart(int executors, int cores) {
    assertThat(JvmTuning.compilers(executors, cores))
        .noneMatch(option -> option.contains("CICompilerCount"));
  }
}
