package dev.landfall.dist;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.landfall.beam.internal.pipeline.TaskKey;
import dev.landfall.beam.internal.pipeline.TaskPlacement;
import dev.landfall.beam.internal.runtime.Deployment;
import dev.landfall.beam.internal.socket.SocketSettings;
import dev.landfall.dist.programs.Shapes;
import dev.landfall.flink.internal.JobTranslator;
import dev.landfall.flink.internal.PinnedTranslator;
import dev.landfall.internal.plan.Locality;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.RunMode;
import dev.landfall.internal.plan.Submission;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.testing.CrashingRunner;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Holds what {@code explain} says to the jobs that the runners build, which it cannot see. */
@Tag("full")
@Execution(ExecutionMode.CONCURRENT)
class ExplainIT {
  private static final String SHAPES = Shapes.class.getName();

  private static JsonNode topologies;

  @BeforeAll
  static void explain(@TempDir Path folder) throws Exception {
    Path jar = Home.packPrograms(folder.resolve("app.jar"));
    String json =
        Child.landfall(
                folder, "explain", "--format", "json", jar, SHAPES, "groupings", "trident", "sleep")
            .result();
    topologies = new ObjectMapper().readTree(json).get("topologies");
    assertThat(topologies.findValuesAsText("name")).containsExactly("groupings", "trident");
  }

  /** The pinned layout has no partitioner for each grouping, but keeps Storm's workers. */
  @Test
  void theExecutorsAndWorkersAreThoseOfThePinnedJob() throws Exception {
    for (JsonNode topology : topologies) {
      Map<String, String> explained = new HashMap<>();
      for (JsonNode component : topology.get("components")) {
        if (!component.get("kind").asText().equals("reserved")) {
          for (JsonNode executor : component.get("executors")) {
            explained.put(
                component.get("id").asText()
                    + " "
                    + executor.get("tasks").valueStream().map(JsonNode::asInt).toList(),
                "worker " + executor.get("worker"));
          }
        }
      }

      List<StreamNode> operators = executorsOfPinnedJob(planOf(topology));

      assertThat(
              operators.stream()
                  .collect(toMap(StreamNode::getOperatorName, StreamNode::getSlotSharingGroup)))
          .isEqualTo(explained);
      assertThat(operators)
          .flatMap(StreamNode::getInEdges)
          .map(edge -> edge.getPartitioner().toString())
          .containsOnly("GLOBAL");
    }
  }

  @Test
  void theEdgesAreThoseOfTheSpreadJobAndOfThePipeline() throws Exception {
    for (JsonNode topology : topologies) {
      Plan plan = planOf(topology);
      Map<String, String> partitioners = new HashMap<>();
      Map<String, String> transforms = new HashMap<>();
      for (JsonNode edge : topology.get("edges")) {
        String ends =
            edge.get("from").asText()
                + (edge.get("closesCycle").asBoolean() ? " > back to " : " > ")
                + edge.get("to").asText();
        partitioners.put(ends, edge.get("flinkPartitioner").asText());
        if (edge.has("beamTransform")) {
          transforms.put(ends, edge.get("beamTransform").asText());
        }
      }
      assertThat(partitioners).hasSameSizeAs(plan.edges());
      assertThat(partitionersOnFlink(plan)).containsAllEntriesOf(partitioners);
      assertThat(transforms).isEqualTo(transformsOnBeam(plan));
    }
  }

  private static Plan planOf(JsonNode topology) throws Exception {
    String name = topology.get("name").asText();
    return Plan.of(Submission.of(name, Shapes.conf(), Shapes.topology(name)));
  }

  /** An executor's operator is named for its component and its tasks. */
  private static List<StreamNode> executorsOfPinnedJob(Plan plan) {
    var env = new StreamExecutionEnvironment(new Configuration());
    PinnedTranslator.translate(
        plan, new PackedPlan(plan, new RunMode.Cluster(Locality.BY_WORKER)), env);
    return env.getStreamGraph().getStreamNodes().stream()
        .filter(node -> node.getOperatorName().endsWith("]"))
        .toList();
  }

  private static Map<String, String> partitionersOnFlink(Plan plan) {
    var env = new StreamExecutionEnvironment(new Configuration());
    JobTranslator.translate(plan, new PackedPlan(plan, new RunMode.Remote()), env);
    StreamGraph graph = env.getStreamGraph();
    Map<String, String> partitioners = new HashMap<>();
    graph.getStreamNodes().stream()
        .flatMap(node -> node.getOutEdges().stream())
        // A feedback sink also has a forward edge from its own component, which carries nothing.
        .filter(edge -> !edge.getPartitioner().isPointwise())
        .forEach(
            edge ->
                partitioners.put(
                    graph.getSourceVertex(edge).getOperatorName()
                        + " > "
                        + graph.getTargetVertex(edge).getOperatorName(),
                    edge.getPartitioner().toString()));
    return partitioners;
  }

  private static Map<String, String> transformsOnBeam(Plan plan) throws Exception {
    PipelineOptions options = PipelineOptionsFactory.create();
    options.setRunner(CrashingRunner.class);
    Map<String, String> transforms = new HashMap<>();
    dev.landfall.beam.internal.pipeline.PipelineTranslator.translate(
            plan,
            new Deployment(
                new PackedPlan(plan, new RunMode.Remote()),
                SocketSettings.of(plan, true),
                false,
                0),
            new TaskPlacement(true, 0, (executor, task) -> new TaskKey(task, 0)),
            Pipeline.create(options),
            null)
        .forEach(
            (edge, output) ->
                transforms.put(
                    edge.from() + " > " + edge.to(), output.getName().replaceFirst("/.*", "")));
    return transforms;
  }
}
