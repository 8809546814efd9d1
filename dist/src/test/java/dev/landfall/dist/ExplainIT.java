package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.landfall.beam.internal.pipeline.TaskKey;
import dev.landfall.beam.internal.pipeline.TaskPlacement;
import dev.landfall.beam.internal.runtime.Deployment;
import dev.landfall.beam.internal.socket.SocketSettings;
import dev.landfall.dist.programs.Shapes;
import dev.landfall.flink.internal.JobTranslator;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.RunMode;
import dev.landfall.internal.plan.Submission;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.beam.sdk.Pipeline;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.testing.CrashingRunner;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Execution(ExecutionMode.CONCURRENT)
class ExplainIT {
  private static final String SHAPES = Shapes.class.getName();

  @TempDir Path folder;

  @Test
  void theNamesAreThoseOfTheJobAndThePipelineThatTheRunnersBuild() throws Exception {
    Path jar = Home.packPrograms(folder.resolve("app.jar"));
    String json =
        Child.landfall(
                folder, "explain", "--format", "json", jar, SHAPES, "groupings", "trident", "sleep")
            .result();

    JsonNode topologies = new ObjectMapper().readTree(json).get("topologies");
    assertThat(topologies.findValuesAsText("name")).containsExactly("groupings", "trident");
    for (JsonNode topology : topologies) {
      String name = topology.get("name").asText();
      Plan plan = Plan.of(Submission.of(name, Shapes.conf(), Shapes.topology(name)));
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

  @ParameterizedTest
  @ValueSource(strings = {"explain", "local"})
  void aPageThatCannotBeWrittenIsRefusedBeforeMainRuns(String command) throws Exception {
    Path jar = Home.packPrograms(folder.resolve("app.jar"));
    byte[] before = Files.readAllBytes(jar);

    try (Child child = Child.landfall(folder, command, "--html", "app.jar", jar, SHAPES, "keys")) {
      child.assertExits(2);
      assertThat(child.out()).isEmpty();
      assertThat(child.err())
          .matches(
              "landfall: Cannot write the page to \\S+app.jar: it is one of the topology's jars\\. Give --html another file\\.\n");
      assertThat(jar).hasBinaryContent(before);
    }
  }

  @Test
  @Tag("full")
  void itExplainsAnOldJar() throws Exception {
    String text =
        Child.landfall(
                folder,
                "explain",
                "--key",
                "count=the",
                Home.outsideJar("storm-starter-0.10.0"),
                "storm.starter.WordCountTopology")
            .result();

    assertThat(text)
        .containsPattern(
            "split +count +default +fields\\(word\\) +HASH +fields \\(split to count\\)")
        .containsPattern("word = string \"the\" \\(type assumed\\) goes to task \\d+");
  }

  @Test
  @Tag("full")
  void itExplainsFluxAndKeepsFluxsOutputApart() throws Exception {
    Path jar = Home.packFlux(folder);

    String text =
        Child.landfall(
                folder,
                "explain",
                jar,
                "org.apache.storm.flux.Flux",
                "--resource",
                "/topology.yaml",
                "--filter",
                "/dev.properties")
            .result();

    assertThat(text).matches("(?s)Topology \"filtered\": \\d components, 5 tasks.* HASH .*");
  }

  private static Map<String, String> partitionersOnFlink(Plan plan) {
    var env = new StreamExecutionEnvironment(new Configuration());
    JobTranslator.translate(plan, new PackedPlan(plan, new RunMode.Remote()), env);
    StreamGraph graph = env.getStreamGraph();
    Map<String, String> partitioners = new HashMap<>();
    graph.getStreamNodes().stream()
        .flatMap(node -> node.getOutEdges().stream())
        // A tail is also tied to its own component, by a forward edge that carries nothing.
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
