package dev.landfall.cli.internal.verify;

import static dev.landfall.cli.internal.verify.TextReport.words;

import dev.landfall.cli.internal.verify.compare.Channel;
import dev.landfall.cli.internal.verify.compare.Difference;
import dev.landfall.cli.internal.verify.compare.Row;
import dev.landfall.cli.internal.verify.trial.Delivery;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.storm.shade.net.minidev.json.JSONStyle;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.jspecify.annotations.Nullable;

/** A {@link Report} for programs. */
final class JsonReport {
  private static final int VERSION = 1;

  private JsonReport() {}

  static String of(Report report) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("version", VERSION);
    json.put("verdict", words(report.verdict()));
    json.put("notCompared", report.gaps());
    json.put("notes", report.notes());
    json.put("topologies", report.topologies().stream().map(JsonReport::of).toList());
    return JSONValue.toJSONString(json, JSONStyle.NO_COMPRESS) + System.lineSeparator();
  }

  private static Map<String, Object> of(Report.Topology topology) {
    Map<String, Object> engines = new LinkedHashMap<>();
    topology
        .engines()
        .forEach((engine, rows) -> engines.put(engine, rows.stream().map(JsonReport::of).toList()));
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("name", topology.cast().name());
    json.put("recorded", topology.recorded());
    json.put("running", topology.cast().running());
    json.put("stubbed", topology.cast().stubbed());
    json.put("engines", engines);
    return json;
  }

  private static Map<String, @Nullable Object> of(Row row) {
    Channel channel = row.channel();
    Difference difference = row.difference();
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("from", channel.from());
    json.put("stream", channel.stream());
    json.put("to", channel.to().isEmpty() ? null : channel.to());
    json.put("grouping", channel.to().isEmpty() ? null : channel.grouping());
    json.put("compared", words(row.precision()));
    json.put("result", words(row.result()));
    json.put("tuplesOnStorm", row.tuplesOnStorm());
    json.put("tuplesOnEngine", row.tuplesOnEngine());
    json.put("reason", row.reason());
    json.put("difference", difference == null ? null : of(difference));
    return json;
  }

  private static Map<String, @Nullable Object> of(Difference difference) {
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("kind", words(difference.kind()));
    json.put("expected", of(difference.expected()));
    json.put("found", of(difference.found()));
    return json;
  }

  private static @Nullable Map<String, Object> of(@Nullable Delivery tuple) {
    if (tuple == null) {
      return null;
    }
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("values", tuple.values());
    json.put("fromTask", tuple.fromTask());
    json.put("toTask", tuple.toTask());
    return json;
  }
}
