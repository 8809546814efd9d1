package dev.landfall.cli.internal.fleet;

import dev.landfall.cli.internal.check.Finding;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.apache.storm.shade.net.minidev.json.JSONStyle;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.jspecify.annotations.Nullable;

/** A {@link FleetReport} for programs. */
final class FleetReportJson {
  private static final int VERSION = 1;

  private FleetReportJson() {}

  static String of(FleetReport report) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("version", VERSION);
    json.put("slots", report.slots());
    json.put("slotMegabytes", report.slotMegabytes());
    json.put(
        "sharedCauses",
        report.sharedCauses().stream()
            .map(
                each ->
                    new TreeMap<>(
                        Map.of(
                            "code",
                            each.code(),
                            "remedy",
                            each.remedy(),
                            "topologies",
                            each.topologies())))
            .toList());
    json.put("topologies", report.entries().stream().map(FleetReportJson::of).toList());
    return JSONValue.toJSONString(json, JSONStyle.NO_COMPRESS);
  }

  private static Map<String, @Nullable Object> of(FleetEntry entry) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("name", entry.name());
    json.put("source", entry.source());
    json.put("verdict", entry.verdict());
    json.put("problem", entry.problem().orElse(null));
    json.put("slots", entry.slots());
    json.put("slotMegabytes", entry.slotMegabytes());
    json.put("findings", entry.findings().stream().map(Finding::json).toList());
    json.put("storm", entry.live().map(FleetReportJson::of).orElse(null));
    return json;
  }

  private static Map<String, @Nullable Object> of(LiveTopology live) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("status", live.status());
    json.put("workers", live.workers());
    json.put("executors", live.executors());
    json.put("tasks", live.tasks());
    json.put("tuplesPerSecond", live.tuplesPerSecond());
    json.put("capacity", live.capacity());
    json.put("movedTasks", live.taskIds().moved());
    json.put("submitOptions", live.taskIds().options());
    json.put("rebalanceOptions", live.taskIds().rebalance());
    json.put("advice", live.taskIds().advice().orElse(null));
    return json;
  }
}
