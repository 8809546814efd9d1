package dev.landfall.benchmarks.internal.driver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.benchmarks.internal.platform.Platform;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ResultsTest {
  @Test
  void throughputIsComparedWithTheFastestPeersMedian() {
    Results results = new Results(BenchmarkRow.WORD_COUNT);
    for (double millions : new double[] {9, 1, 2}) {
      results.add(Platform.STORM, measurement(millions, null));
      results.add(Platform.STORM_TUNED, measurement(millions / 2, millions == 9 ? "lost" : null));
      results.add(Platform.STORM_SAME_JVM, measurement(4, null));
      results.add(Platform.FLINK, measurement(6, null));
    }

    assertThat(results.lines())
        .isEqualTo(
            """
            | word-count | M tuples/s | Storm | 2.00 | 1.00 to 9.00 | 1.00 | 0.50 | - |
            | word-count | M tuples/s | Storm, tuned (1 of 3 runs miscounted, and are left out) | 0.750 | 0.500 to 1.00 | 0.38 | 0.19 | - |
            | word-count | M tuples/s | Storm, with Landfall's JVM options | 4.00 | 4.00 to 4.00 | 2.00 | 1.00 | - |
            | word-count | M tuples/s | Landfall, local | 6.00 | 6.00 to 6.00 | 3.00 | 1.50 | - |
            """);
  }

  @Test
  void aTimeIsComparedWithTheShortestOfThePeers() {
    Results results = new Results(BenchmarkRow.LATENCY_ONE_WORKER);
    results.add(Platform.STORM, measurement(4, null));
    results.add(Platform.STORM_TUNED, measurement(8, null));
    results.add(Platform.FLINK, measurement(1, null));

    assertThat(results.bestPeer(Metric.P99)).hasValue(4);
  }

  @Test
  void eachEngineIsComparedWithItsOwnBaselineWhichIsNoPeer() {
    Results results = new Results(BenchmarkRow.WORD_COUNT);
    results.add(Platform.BASELINE_FLINK_CLUSTER, measurement(4, null));
    results.add(Platform.FLINK_CLUSTER, measurement(5, null));
    results.add(Platform.BASELINE_BEAM_CLUSTER, measurement(2, null));
    results.add(Platform.BEAM_CLUSTER, measurement(1, null));

    assertThat(results.lines())
        .isEqualTo(
            """
            | word-count | M tuples/s | Baseline on a cluster | 4.00 | 4.00 to 4.00 | - | - | - |
            | word-count | M tuples/s | Landfall on a cluster | 5.00 | 5.00 to 5.00 | - | - | 1.25 |
            | word-count | M tuples/s | Baseline on a cluster, on Beam | 2.00 | 2.00 to 2.00 | - | - | - |
            | word-count | M tuples/s | Landfall on a cluster, on Beam | 1.00 | 1.00 to 1.00 | - | - | 0.50 |
            """);
  }

  @Test
  void theBetterStormGetsTheSameJvmOptions() {
    Results results = new Results(BenchmarkRow.WORD_COUNT);
    results.add(Platform.STORM, measurement(2, null));
    results.add(Platform.STORM_TUNED, measurement(9, "lost"));
    assertThat(results.stormForSameJvm()).isEqualTo(Platform.STORM_SAME_JVM);

    results.add(Platform.STORM_TUNED, measurement(3, null));
    assertThat(results.stormForSameJvm()).isEqualTo(Platform.STORM_TUNED_SAME_JVM);
  }

  private static Measurement measurement(double value, String miscount) {
    return new Measurement(
        value * 1e6, value, value, value, value, 0, Optional.ofNullable(miscount));
  }
}
