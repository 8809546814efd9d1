package dev.landfall.dist;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.internal.engines.Engines;
import dev.landfall.conformance.internal.harness.Rule;
import dev.landfall.conformance.internal.harness.Settings;
import dev.landfall.conformance.internal.report.RuleCatalog;
import dev.landfall.conformance.internal.report.Suite;
import dev.landfall.conformance.internal.report.SuiteReport;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The conformance suite, through {@code landfall jar}, on two TaskManagers. Between them the tests
 * run every rule on both engines; {@link Rule#onCluster} decides which test runs a rule.
 */
@Tag("cluster")
@Isolated("It fills both cores, and would starve the clusters of other tests")
class ClusterConformanceIT {
  private static final String FLINK = "flink-cluster";
  private static final String BEAM = "beam-cluster";

  private static TestCluster cluster;

  @BeforeAll
  static void startCluster(@TempDir Path folder) throws Exception {
    cluster = new TestCluster(folder, 6, "");
    System.setProperty(Engines.CLUSTER, cluster.address);
  }

  @AfterAll
  static void stopCluster() {
    System.clearProperty(Engines.CLUSTER);
    if (cluster != null) {
      cluster.close();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {FLINK, BEAM})
  @Tag("full")
  void theRulesThatTakeAnotherCodePathHold(String engine) {
    assertHold(engine, rule -> takesAnotherCodePath(rule, engine));
  }

  @ParameterizedTest
  @ValueSource(strings = {FLINK, BEAM})
  @Tag("exhaustive")
  void allOtherRulesHold(String engine) {
    assertHold(engine, rule -> !takesAnotherCodePath(rule, engine));
  }

  /** A path that both engines share counts for Flink alone. */
  private static boolean takesAnotherCodePath(Rule rule, String engine) {
    return Stream.of(rule.onCluster())
        .anyMatch(path -> engine.equals(FLINK) || path.differsByEngine());
  }

  private static void assertHold(String engine, Predicate<Rule> chosen) {
    String rules =
        RuleCatalog.rules().stream().filter(chosen).map(Rule::number).collect(joining(","));
    SuiteReport report =
        new Suite(Map.of(Settings.PREFIX + "engines", engine, Settings.PREFIX + "rules", rules))
            .run(System.out);
    assertThat(report.passed()).as(report::toText).isTrue();
  }
}
