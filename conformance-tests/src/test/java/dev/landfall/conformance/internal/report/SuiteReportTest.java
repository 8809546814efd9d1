package dev.landfall.conformance.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.Difference;
import java.util.List;
import java.util.Map;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.junit.jupiter.api.Test;

class SuiteReportTest {
  private final SuiteReport report =
      new SuiteReport(
          List.of(
              new RuleResult("3.1", "First", "storm", null, List.of()),
              new RuleResult("3.1", "First", "other", "Went \"wrong\"\nbadly", List.of()),
              new RuleResult("3.2", "Second", "storm", null, List.of()),
              new RuleResult("3.2", "Second", "other", null, List.of(Difference.EVEN_SHUFFLE))));

  @Test
  void textIsATableAndThenTheFailures() {
    assertThat(report.toText())
        .isEqualTo(
            """
        | Rule | storm | other |
        |---|---|---|
        | 3.1 First | pass | **FAIL** |
        | 3.2 Second | pass | differs: `EVEN_SHUFFLE` |

        Passed: 2. Passed by an allowed difference: 1. Failed: 1.

        Rule 3.1 failed on other:

            Went "wrong"
            badly
        """);
  }

  @Test
  void jsonHasEveryResult() {
    Map<?, ?> json = (Map<?, ?>) JSONValue.parse(report.toJson());
    assertThat(json.get("passed")).isEqualTo(false);
    assertThat(json.get("engines")).isEqualTo(List.of("storm", "other"));
    assertThat((List<?>) json.get("results"))
        .hasSize(4)
        .element(1)
        .isEqualTo(
            Map.of(
                "rule",
                "3.1",
                "title",
                "First",
                "engine",
                "other",
                "verdict",
                "fail",
                "differences",
                List.of(),
                "failure",
                "Went \"wrong\"\nbadly"));
  }

  @Test
  void aClaimedDifferenceExcusesNoFailure() {
    var result =
        new RuleResult("3.2", "Second", "other", "Uneven", List.of(Difference.EVEN_SHUFFLE));
    assertThat(result.verdict()).isEqualTo("fail");
    assertThat(new SuiteReport(List.of(result)).passed()).isFalse();
  }
}
