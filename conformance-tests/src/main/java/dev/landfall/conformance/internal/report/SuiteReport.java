package dev.landfall.conformance.internal.report;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.landfall.conformance.Difference;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.shade.net.minidev.json.JSONValue;

/** The results of a run, ordered by rule and then by engine, with one for every pair. */
public record SuiteReport(List<RuleResult> results) {
  /** Returns whether no rule failed. */
  public boolean passed() {
    return failures().isEmpty();
  }

  /** Returns a Markdown table of rules by engines, a summary, and then each failure. */
  public String toText() {
    List<String> engines = engines();
    var text = new StringBuilder("| Rule | " + String.join(" | ", engines) + " |\n");
    text.append("|---".repeat(engines.size() + 1)).append("|\n");
    for (List<RuleResult> row : rows()) {
      text.append("| %s %s | ".formatted(row.get(0).rule(), row.get(0).title()))
          .append(row.stream().map(SuiteReport::cell).collect(joining(" | ")))
          .append(" |\n");
    }
    text.append(
        "\nPassed: %d. Passed by an allowed difference: %d. Failed: %d.\n"
            .formatted(count("pass"), count("differs"), count("fail")));
    for (RuleResult result : failures()) {
      text.append("\nRule %s failed on %s:\n\n".formatted(result.rule(), result.engine()))
          .append(requireNonNull(result.failure()).indent(4));
    }
    return text.toString();
  }

  /** Returns the same as one JSON object. */
  public String toJson() {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("passed", passed());
    json.put("engines", engines());
    json.put("results", results.stream().map(SuiteReport::toJson).toList());
    return JSONValue.toJSONString(json) + "\n";
  }

  private static Map<String, Object> toJson(RuleResult result) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("rule", result.rule());
    json.put("title", result.title());
    json.put("engine", result.engine());
    json.put("verdict", result.verdict());
    json.put("differences", result.differences().stream().map(Difference::name).toList());
    if (result.failure() != null) {
      json.put("failure", result.failure());
    }
    return json;
  }

  private static String cell(RuleResult result) {
    return switch (result.verdict()) {
      case "fail" -> "**FAIL**";
      case "differs" ->
          result.differences().stream()
              .map(Difference::name)
              .collect(joining("`, `", "differs: `", "`"));
      default -> result.verdict();
    };
  }

  private List<String> engines() {
    return results.stream().map(RuleResult::engine).distinct().toList();
  }

  private Collection<List<RuleResult>> rows() {
    return results.stream()
        .collect(groupingBy(RuleResult::rule, LinkedHashMap::new, toList()))
        .values();
  }

  private List<RuleResult> failures() {
    return results.stream().filter(result -> result.failure() != null).toList();
  }

  private long count(String verdict) {
    return results.stream().filter(result -> result.verdict().equals(verdict)).count();
  }
}
