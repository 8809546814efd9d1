package dev.landfall.cli.internal.explain;

import dev.landfall.internal.plan.ExecutorSpec;
import dev.landfall.internal.routing.Grouping;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.storm.shade.net.minidev.json.JSONStyle;
import org.apache.storm.shade.net.minidev.json.JSONValue;

/** The explanation for programs. What does not apply is left out. */
final class JsonReport {
  private static final int VERSION = 1;

  private JsonReport() {}

  static String of(List<Explanation> topologies) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("version", VERSION);
    json.put("topologies", topologies.stream().map(JsonReport::topology).toList());
    return JSONValue.toJSONString(json, JSONStyle.NO_COMPRESS) + System.lineSeparator();
  }

  private static Map<String, Object> topology(Explanation topology) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("name", topology.name());
    json.put("workers", topology.plan().workerCount());
    json.put("components", topology.members().stream().map(JsonReport::member).toList());
    json.put("edges", topology.links().stream().map(JsonReport::link).toList());
    json.put("keys", topology.keys().stream().map(JsonReport::key).toList());
    return json;
  }

  private static Map<String, Object> member(Member member) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("id", member.id());
    json.put("kind", member.kind().toString());
    json.put("tasks", member.tasks());
    json.put("executors", member.executors().stream().map(JsonReport::executor).toList());
    return json;
  }

  private static Map<String, Object> executor(ExecutorSpec executor) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("tasks", executor.tasks());
    json.put("worker", executor.worker());
    return json;
  }

  private static Map<String, Object> link(Link link) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("from", link.edge().from());
    json.put("to", link.edge().to());
    json.put("subscriptions", link.flows().stream().map(JsonReport::flow).toList());
    json.put("closesCycle", link.edge().isFeedback());
    json.put("flinkPartitioner", link.flinkPartitioner());
    link.beamTransform().ifPresent(name -> json.put("beamTransform", name));
    return json;
  }

  private static Map<String, Object> flow(Flow flow) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("stream", flow.stream().id());
    json.put("grouping", flow.grouping().name());
    if (flow.grouping() instanceof Grouping.ByFields byFields) {
      json.put("fields", byFields.fields());
    }
    flow.customClass().ifPresent(name -> json.put("class", name));
    return json;
  }

  private static Map<String, Object> key(KeyAnswer answer) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("component", answer.bolt());
    json.put("from", answer.flow().stream().component());
    json.put("stream", answer.flow().stream().id());
    json.put(
        "key",
        IntStream.range(0, answer.key().size())
            .mapToObj(i -> value(answer.fields().get(i), answer.key().get(i)))
            .toList());
    json.put("tasks", answer.tasks());
    return json;
  }

  private static Map<String, Object> value(String field, KeyValue value) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("field", field);
    json.put("type", value.type().toString());
    json.put("typeAssumed", value.isAssumed());
    json.put("value", value.text());
    return json;
  }
}
