package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.internal.engines.Engines;
import dev.landfall.conformance.internal.harness.Settings;
import dev.landfall.conformance.internal.report.Suite;
import dev.landfall.conformance.internal.report.SuiteReport;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The conformance suite, through {@code landfall jar}, on two TaskManagers. */
@Tag("full")
@Tag("cluster")
@Isolated("It fills both cores, and would starve the clusters of other tests")
class ClusterConformanceIT {
  @ParameterizedTest
  @ValueSource(strings = {"flink-cluster", "beam-cluster"})
  void everyRuleHolds(String engine, @TempDir Path folder) throws Exception {
    try (var cluster = new TestCluster(folder, 32, "")) {
      System.setProperty(Engines.CLUSTER, cluster.address);
      assertHolds(Map.of(Settings.PREFIX + "engines", engine));

      // The rules on acking have one worker, whose tasks would never leave their JVM.
      System.setProperty(Engines.LAYOUT, "spread");
      assertHolds(Map.of(Settings.PREFIX + "engines", engine, Settings.PREFIX + "rules", "6"));
    } finally {
      System.clearProperty(Engines.CLUSTER);
      System.clearProperty(Engines.LAYOUT);
    }
  }

  private static void assertHolds(Map<String, String> selection) {
    SuiteReport report = new Suite(selection).run(System.out);
    assertThat(report.passed()).as(report.toText()).isTrue();
  }
}
