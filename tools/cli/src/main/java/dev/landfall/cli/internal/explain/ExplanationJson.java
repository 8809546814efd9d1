package dev.landfall.cli.internal.explain;

import dev.landfall.internal.plan.ExecutorSpec;
import dev.landfall.internal.routing.Grouping;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.storm.shade.net.minidev.json.JSONStyle;
import org.apache.storm.shade.net.minidev.json.JSONValue;

/** Writes explanations as JSON. A field that does not apply is left out. */
final class ExplanationJson {
  private static final int VERSION = 1;

  private ExplanationJson() {}

  static String of(List<Explanation> topologies) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("version", VERSION);
    json.put("topologies", topologies.stream().map(ExplanationJson::topology).toList());
    return JSONValue.toJSONString(json, JSONStyle.NO_COMPRESS) + System.lineSeparator();
  }

  private static Map<String, Object> topology(Explanation topology) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("name", topology.name());
    json.put("workers", topology.plan().workerCount());
    json.put("slots", topology.plan().workerCount());
    json.put("slotMegabytes", topology.slotMegabytes());
    json.put("components", topology.components().stream().map(ExplanationJson::component).toList());
    json.put("edges", topology.edges().stream().map(ExplanationJson::edge).toList());
    json.put("keys", topology.keys().stream().map(ExplanationJson::key).toList());
    return json;
  }

  private static Map<String, Object> component(ExplainedComponent component) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("id", component.id());
    json.put("kind", component.kind().toString());
    json.put("tasks", component.tasks());
    json.put("executors", component.executors().stream().map(ExplanationJson::executor).toList());
    return json;
  }

  private static Map<String, Object> executor(ExecutorSpec executor) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("tasks", executor.tasks());
    json.put("worker", executor.worker());
    return json;
  }

  private static Map<String, Object> edge(ExplainedEdge edge) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("from", edge.planned().from());
    json.put("to", edge.planned().to());
    json.put(
        "subscriptions", edge.subscriptions().stream().map(ExplanationJson::subscription).toList());
    json.put("closesCycle", edge.planned().isFeedback());
    json.put("flinkPartitioner", edge.flinkPartitioner());
    edge.beamTransform().ifPresent(name -> json.put("beamTransform", name));
    return json;
  }

  private static Map<String, Object> subscription(ExplainedSubscription subscription) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("stream", subscription.stream().id());
    json.put("grouping", subscription.grouping().name());
    if (subscription.grouping() instanceof Grouping.ByFields byFields) {
      json.put("fields", byFields.fields());
    }
    subscription.customClass().ifPresent(name -> json.put("class", name));
    return json;
  }

  private static Map<String, Object> key(KeyAnswer answer) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("component", answer.bolt());
    json.put("from", answer.subscription().stream().component());
    json.put("stream", answer.subscription().stream().id());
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
