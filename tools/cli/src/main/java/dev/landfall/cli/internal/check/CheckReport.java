package dev.landfall.cli.internal.check;

import dev.landfall.cli.internal.report.Printable;
import dev.landfall.cli.internal.settings.Setting;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.storm.shade.net.minidev.json.JSONStyle;
import org.apache.storm.shade.net.minidev.json.JSONValue;

/**
 * The result of one {@code check}, as text and as JSON.
 *
 * @param findings the findings about main itself
 */
record CheckReport(List<Finding> findings, List<Topology> topologies) {
  private static final int JSON_VERSION = 1;

  record Topology(String name, List<Finding> findings, List<Setting> settings) {}

  CheckVerdict verdict() {
    return CheckVerdict.of(
        Stream.concat(
                findings.stream(), topologies.stream().flatMap(each -> each.findings.stream()))
            .toList());
  }

  String text() {
    StringBuilder text = new StringBuilder();
    for (Topology topology : topologies) {
      append(
          "Topology \"%s\": %s".formatted(topology.name, CheckVerdict.of(topology.findings)),
          topology.findings,
          text);
    }
    if (!findings.isEmpty()) {
      append("Its main: " + CheckVerdict.of(findings), findings, text);
    }
    return text.append("Verdict: ").append(verdict()).toString();
  }

  String json() {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("version", JSON_VERSION);
    json.put("verdict", verdict().toString());
    json.put("findings", findings.stream().map(CheckReport::json).toList());
    json.put("topologies", topologies.stream().map(CheckReport::json).toList());
    return JSONValue.toJSONString(json, JSONStyle.NO_COMPRESS);
  }

  private static void append(String heading, List<Finding> findings, StringBuilder text) {
    text.append(Printable.of(heading)).append("\n\n");
    for (Finding each : findings) {
      text.append(
          "%s %s%s\n    %s\n    %s\n"
              .formatted(
                  lower(each.severity()),
                  each.code(),
                  each.component().map(id -> " in \"" + Printable.of(id) + "\"").orElse(""),
                  Printable.of(each.cause()),
                  Printable.of(each.remedy())));
    }
    text.append('\n');
  }

  private static Map<String, Object> json(Topology topology) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("name", topology.name);
    json.put("verdict", CheckVerdict.of(topology.findings).toString());
    json.put("findings", topology.findings.stream().map(CheckReport::json).toList());
    json.put("settings", topology.settings.stream().map(CheckReport::json).toList());
    return json;
  }

  private static Map<String, Object> json(Finding finding) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("code", finding.code());
    json.put("severity", lower(finding.severity()));
    json.put("component", finding.component().orElse(null));
    json.put("cause", finding.cause());
    json.put("remedy", finding.remedy());
    return json;
  }

  private static Map<String, Object> json(Setting setting) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("key", setting.key());
    json.put("component", setting.component().orElse(null));
    json.put("effect", lower(setting.effect()));
    return json;
  }

  private static String lower(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
