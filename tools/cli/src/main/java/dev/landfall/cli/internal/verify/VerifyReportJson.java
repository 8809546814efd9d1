package dev.landfall.cli.internal.verify;

import static dev.landfall.cli.internal.verify.VerifyReportText.words;

import dev.landfall.cli.internal.verify.compare.Channel;
import dev.landfall.cli.internal.verify.compare.ChannelResult;
import dev.landfall.cli.internal.verify.compare.TupleDifference;
import dev.landfall.cli.internal.verify.trial.Delivery;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.storm.shade.net.minidev.json.JSONStyle;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.jspecify.annotations.Nullable;

/** A {@link VerifyReport} for programs. */
final class VerifyReportJson {
  private static final int VERSION = 1;

  private VerifyReportJson() {}

  static String of(VerifyReport report) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("version", VERSION);
    json.put("verdict", words(report.verdict()));
    json.put("notCompared", report.gaps());
    json.put("unsteadyFields", report.unsteadyFields());
    json.put("notes", report.notes());
    json.put("topologies", report.topologies().stream().map(VerifyReportJson::of).toList());
    return JSONValue.toJSONString(json, JSONStyle.NO_COMPRESS) + System.lineSeparator();
  }

  private static Map<String, Object> of(VerifyReport.Topology topology) {
    Map<String, Object> engines = new LinkedHashMap<>();
    topology
        .engines()
        .forEach(
            (engine, rows) ->
                engines.put(engine, rows.stream().map(VerifyReportJson::of).toList()));
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("name", topology.topology().name());
    json.put("recorded", topology.recorded());
    json.put("running", topology.topology().running());
    json.put("stubbed", topology.topology().stubbed());
    json.put("ignored", List.copyOf(topology.ignored()));
    json.put("engines", engines);
    return json;
  }

  private static Map<String, @Nullable Object> of(ChannelResult row) {
    Channel channel = row.channel();
    TupleDifference difference = row.difference();
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("from", channel.from());
    json.put("stream", channel.stream());
    json.put("to", channel.to().isEmpty() ? null : channel.to());
    json.put("grouping", channel.to().isEmpty() ? null : channel.grouping());
    json.put("compared", words(row.precision()));
    json.put("result", words(row.result()));
    json.put("tuplesOnStorm", row.tuplesOnStorm());
    json.put("tuplesOnEngine", row.tuplesOnEngine());
    json.put(
        "fields",
        row.fields().stream()
            .map(
                each ->
                    new TreeMap<>(
                        Map.of(
                            "path",
                            each.path(),
                            "expected",
                            each.expected(),
                            "found",
                            each.found())))
            .toList());
    json.put("reason", row.reason());
    json.put("difference", difference == null ? null : of(difference));
    return json;
  }

  private static Map<String, @Nullable Object> of(TupleDifference difference) {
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
