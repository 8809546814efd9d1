package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.internal.harness.Settings;
import dev.landfall.conformance.internal.report.Suite;
import dev.landfall.conformance.internal.report.SuiteReport;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.parallel.Isolated;

/** One run of the conformance suite on the local engines of the installation. */
@Isolated("It fills both cores, and would starve other tests")
class ConformanceIT {
  private static final String ENGINES = Settings.PREFIX + "engines";
  private static final String RULES = Settings.PREFIX + "rules";
  private static final String NARROWED = "The run was narrowed, but the table is of a whole run";

  private static SuiteReport report;

  /** The pom chooses the engines by the profile, unless the user has chosen them. */
  @BeforeAll
  static void runTheSuite() {
    String engines = System.getProperty(ENGINES, System.getProperty("conformance.engines", ""));
    report = new Suite(Map.of(ENGINES, engines)).run(System.out);
  }

  @Test
  void everyRuleHolds() {
    assertThat(report.passed()).as(report::toText).isTrue();
  }

  @Test
  @Tag("full")
  @DisabledIfSystemProperty(named = ENGINES, matches = ".+", disabledReason = NARROWED)
  @DisabledIfSystemProperty(named = RULES, matches = ".+", disabledReason = NARROWED)
  void theManualEndsWithTheTableOfThisRun() throws IOException {
    String page = Files.readString(Home.CHECKOUT.resolve("docs/conformance.md"));

    assertThat(page.lines().dropWhile(line -> !line.startsWith("| Rule | storm |")))
        .as("the table of docs/conformance.md, which conformance-tests/update-table writes")
        .containsExactlyElementsOf(report.toText().lines().toList());
  }
}
