package dev.landfall.dist;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/**
 * A running job as Flink's REST API shows it. A vertex goes by the name of its last operator.
 *
 * @param partitioners by edge, as "FROM > TO"
 * @param descriptions the text that names the operators of all vertices
 */
record JobPlan(
    Map<String, Integer> parallelisms, Map<String, String> partitioners, String descriptions) {
  static JobPlan of(TestCluster cluster, String name) throws IOException, InterruptedException {
    JsonNode job = new ObjectMapper().readTree(cluster.get("/jobs/" + cluster.jobOf(name)));
    Map<String, String> names = new HashMap<>();
    for (JsonNode vertex : job.get("vertices")) {
      names.put(
          vertex.get("id").asText(),
          vertex.get("name").asText().replaceFirst("^(.* -> |Source: )", ""));
    }
    Map<String, Integer> parallelisms = new HashMap<>();
    Map<String, String> partitioners = new HashMap<>();
    JsonNode nodes = job.get("plan").get("nodes");
    for (JsonNode node : nodes) {
      String own = names.get(node.get("id").asText());
      parallelisms.put(own, node.get("parallelism").asInt());
      for (JsonNode input : node.path("inputs")) {
        partitioners.put(
            names.get(input.get("id").asText()) + " > " + own, input.get("ship_strategy").asText());
      }
    }
    return new JobPlan(
        parallelisms, partitioners, String.join("\n", nodes.findValuesAsText("description")));
  }
}
