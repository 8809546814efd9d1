package dev.landfall.conformance.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.Difference;
import dev.landfall.conformance.internal.harness.ClusterPath;
import dev.landfall.conformance.internal.harness.Rule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RuleCatalogTest {
  private static final Pattern HEADING = Pattern.compile("(?m)^\\*\\*(\\d+\\.\\d+ .+?)\\.\\*\\*");

  private final List<Rule> rules = RuleCatalog.rules();

  @Test
  void theDocumentedRulesAreExactlyTheTestedOnes() throws IOException {
    List<String> documented =
        HEADING
            .matcher(Files.readString(Path.of("../docs/semantics.md")))
            .results()
            .map(heading -> heading.group(1))
            .toList();
    assertThat(documented)
        .isNotEmpty()
        .containsExactlyElementsOf(
            rules.stream().map(rule -> rule.number() + " " + rule.title()).toList());
    assertThat(rules).extracting(Rule::number).doesNotHaveDuplicates();
  }

  @Test
  void theDocumentedClusterFormsAreExactlyTheMarkedOnes() throws IOException {
    List<String> documented =
        Files.readAllLines(Path.of("../docs/semantics.md")).stream()
            .dropWhile(line -> !line.equals("## On a cluster"))
            .filter(line -> line.matches("\\| \\d.*"))
            .flatMap(row -> Stream.of(row.substring(2, row.indexOf(" | ")).split(", ", -1)))
            .toList();

    assertThat(rules)
        .filteredOn(rule -> List.of(rule.onCluster()).contains(ClusterPath.CLUSTER_FORM))
        .extracting(Rule::number)
        .containsExactlyInAnyOrderElementsOf(documented);
  }

  @Test
  void everyRuleOnAckingIsMarkedForTheCluster() {
    assertThat(rules)
        .filteredOn(rule -> rule.number().startsWith("6."))
        .isNotEmpty()
        .allMatch(rule -> List.of(rule.onCluster()).contains(ClusterPath.ACKING));
  }

  @Test
  void eachAllowedDifferenceHasOneRule() {
    assertThat(rules.stream().flatMap(rule -> Stream.of(rule.unless())))
        .containsExactlyInAnyOrder(Difference.values());
  }
}
