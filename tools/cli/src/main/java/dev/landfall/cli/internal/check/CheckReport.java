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

  record Topology(
      String name, List<Finding> findings, List<Setting> settings, int slots, int slotMegabytes) {}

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
    json.put("findings", findings.stream().map(Finding::json).toList());
    json.put("topologies", topologies.stream().map(CheckReport::json).toList());
    return JSONValue.toJSONString(json, JSONStyle.NO_COMPRESS);
  }

  private static void append(String heading, List<Finding> findings, StringBuilder text) {
    text.append(Printable.of(heading)).append("\n\n");
    findings.forEach(each -> text.append(each.text()));
    text.append('\n');
  }

  private static Map<String, Object> json(Topology topology) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("name", topology.name);
    json.put("verdict", CheckVerdict.of(topology.findings).toString());
    json.put("findings", topology.findings.stream().map(Finding::json).toList());
    json.put("slots", topology.slots);
    json.put("slotMegabytes", topology.slotMegabytes);
    json.put("settings", topology.settings.stream().map(CheckReport::json).toList());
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
