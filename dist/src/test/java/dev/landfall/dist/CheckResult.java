package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What {@code landfall check --format json} has printed. */
record CheckResult(JsonNode json, List<Finding> ofMain, Map<String, List<Finding>> topologies) {
  record Finding(
      String code,
      String severity,
      String component,
      String cause,
      String remedy,
      boolean accepted) {
    String place() {
      return component == null ? code : code + " " + component;
    }
  }

  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  /** Waits for the command, and holds its verdict and its exit status to its findings. */
  static CheckResult of(Child child) throws IOException, InterruptedException {
    try (child) {
      child.assertExits(0, 1);
      assertThat(child.out()).as(child.err()).startsWith("{");
      JsonNode json = JSON.readTree(child.out());
      Map<String, List<Finding>> topologies = new LinkedHashMap<>();
      for (JsonNode topology : json.get("topologies")) {
        topologies.put(topology.get("name").asText(), findingsIn(topology));
        assertVerdict(topology, findingsIn(topology));
      }
      var result = new CheckResult(json, findingsIn(json), topologies);
      assertVerdict(json, result.all().toList());
      child.assertExits(result.blockers().isEmpty() ? 0 : 1);
      return result;
    }
  }

  List<Finding> blockers() {
    return all().filter(each -> each.severity.equals("blocker")).toList();
  }

  /** Returns the cause of the one such finding; {@code component} is null for none. */
  String cause(String topology, String code, String component) {
    String place = component == null ? code : code + " " + component;
    List<Finding> all = topologies.get(topology);
    assertThat(all).extracting(Finding::place).as(all.toString()).containsOnlyOnce(place);
    return all.stream().filter(each -> each.place().equals(place)).findAny().orElseThrow().cause;
  }

  private Stream<Finding> all() {
    return Stream.concat(ofMain.stream(), topologies.values().stream().flatMap(List::stream));
  }

  private static List<Finding> findingsIn(JsonNode node) {
    return List.of(JSON.convertValue(node.get("findings"), Finding[].class));
  }

  private static void assertVerdict(JsonNode node, List<Finding> findings) {
    List<String> severities = findings.stream().map(Finding::severity).toList();
    assertThat(node.get("verdict").asText())
        .isEqualTo(
            severities.contains("blocker")
                ? "blocked"
                : severities.contains("warning") ? "ready with warnings" : "ready");
    assertThat(findings)
        .allSatisfy(
            each ->
                assertThat(List.of(each.cause, each.remedy)).allMatch(text -> text.endsWith(".")));
  }
}
