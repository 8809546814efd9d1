package dev.landfall.dist;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.landfall.dist.programs.Shapes;
import dev.landfall.flink.internal.JobTranslator;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.RunMode;
import dev.landfall.internal.plan.Submission;
import dev.landfall.internal.remote.PackagedTopology;
import java.net.URL;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.client.program.PackagedProgram;
import org.apache.flink.client.program.PackagedProgramUtils;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.storm.Config;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds what {@code explain} says to the graphs of the jobs, which it cannot see. A cluster's graph
 * is built by the main class of a packaged job, as Flink would call it.
 */
@Tag("full")
class ExplainIT {
  private static final String SHAPES = Shapes.class.getName();
  private static final String FEEDBACK_EDGE = "feedback > feedback sink: CUSTOM";
  private static final List<Explained> EXPLAINED = new ArrayList<>();

  @TempDir static Path folder;

  /** Packaged for Beam, and so with the classes of both engines. */
  private static Path jobJar;

  /** One topology of {@code explain}'s output. */
  private record Explained(JsonNode json) {
    int slots() {
      return json.get("slots").asInt();
    }

    List<String> running(String kinds) {
      return json.get("components")
          .valueStream()
          .filter(component -> component.get("kind").asText().matches(kinds))
          .map(component -> component.get("id").asText())
          .toList();
    }

    Stream<JsonNode> edges(boolean closesCycle) {
      return json.get("edges")
          .valueStream()
          .filter(edge -> edge.get("closesCycle").asBoolean() == closesCycle);
    }

    Submission submission() throws Exception {
      String name = json.get("name").asText();
      return Submission.of(
          name,
          Map.of(Config.TOPOLOGY_WORKERS, json.get("workers").asInt()),
          Shapes.topology(name));
    }

    @Override
    public String toString() {
      return json.get("name").asText() + " in " + slots();
    }
  }

  @BeforeAll
  static void explainAndPackage() throws Exception {
    Path jar = Home.packPrograms(folder.resolve("app.jar"));
    // The widest component has two executors, so neither number of slots comes from that.
    explain("-c", "topology.workers=3", jar, SHAPES, "groupings", "trident", "sleep");
    explain("-c", "topology.workers=1", jar, SHAPES, "groupings");
    assertThat(EXPLAINED)
        .map(Explained::toString)
        .containsExactly("groupings in 3", "trident in 3", "groupings in 1");

    jobJar = folder.resolve("job.jar");
    Child.landfall(folder, "package", "--engine", "beam", "-o", jobJar, jar, SHAPES, "keys")
        .result();
    // This JVM has Storm as well, which refuses to find its defaults twice.
    try (FileSystem zip = FileSystems.newFileSystem(jobJar)) {
      Files.delete(zip.getPath("defaults.yaml"));
    }
  }

  static List<Explained> topologies() {
    return EXPLAINED;
  }

  @ParameterizedTest
  @MethodSource("topologies")
  void onFlinkEachComponentIsAnOperatorAndEachEdgeHasItsPartitioner(Explained topology)
      throws Exception {
    StreamGraph graph = clusterGraph(topology, "flink");

    List<String> components = topology.running("spout|bolt");
    assertSlots(topology, graph, components);
    assertThat(edgesOf(graph))
        .filteredOn(edge -> components.stream().anyMatch(id -> edge.startsWith(id + " > ")))
        .containsExactlyInAnyOrderElementsOf(
            topology.edges(false).map(edge -> describe(edge, "")).toList());
    assertFeedback(topology, graph);
  }

  @ParameterizedTest
  @MethodSource("topologies")
  void onBeamEachEdgeIsATransformFromItsSendersSourceToItsReceiversInput(Explained topology)
      throws Exception {
    StreamGraph graph = clusterGraph(topology, "beam");
    List<String> senders = topology.running("spout|bolt");

    assertSlots(topology, graph, senders.stream().map(id -> "Source: " + id).toList());
    assertThat(beamEdgesOf(graph, senders))
        .containsExactlyInAnyOrderElementsOf(
            topology
                .edges(false)
                .map(
                    edge ->
                        "%s > %s > %s (input): HASH"
                            .formatted(
                                edge.get("from").asText(),
                                edge.get("beamTransform").asText(),
                                edge.get("to").asText()))
                .toList());

    assertFeedback(topology, graph);
  }

  @ParameterizedTest
  @MethodSource("topologies")
  void aLocalRunHasTheSamePartitioners(Explained topology) throws Exception {
    Plan plan = Plan.of(topology.submission());
    var env = new StreamExecutionEnvironment(new Configuration());
    JobTranslator.translate(plan, new PackedPlan(plan, new RunMode.Local()), env);

    assertThat(
            Stream.concat(
                topology.edges(false).map(edge -> describe(edge, "")),
                topology.edges(true).map(edge -> describe(edge, "back to "))))
        .hasSameSizeAs(plan.edges())
        .isSubsetOf(edgesOf(env.getStreamGraph()));
  }

  private static void assertSlots(Explained topology, StreamGraph graph, List<String> operators) {
    assertThat(graph.getStreamNodes()).map(StreamNode::getSlotSharingGroup).containsOnly("default");
    assertThat(graph.getStreamNodes()).allMatch(node -> node.getParallelism() <= topology.slots());
    assertThat(graph.getStreamNodes())
        .filteredOn(node -> node.getParallelism() == topology.slots())
        .map(StreamNode::getOperatorName)
        .containsOnlyOnceElementsOf(operators)
        .contains("landfall");
  }

  private static void assertFeedback(Explained topology, StreamGraph graph) {
    assertThat(edgesOf(graph).contains(FEEDBACK_EDGE)).isEqualTo(topology.slots() > 1);
    assertThat(topology.edges(true))
        .allMatch(edge -> edge.get("flinkPartitioner").asText().equals("CUSTOM"))
        .noneMatch(edge -> edge.has("beamTransform"));
  }

  private static void explain(Object... arguments) throws Exception {
    Object[] command =
        Stream.concat(Stream.of("explain", "--format", "json"), Stream.of(arguments)).toArray();
    new ObjectMapper()
        .readTree(Child.landfall(folder, command).result())
        .get("topologies")
        .forEach(topology -> EXPLAINED.add(new Explained(topology)));
  }

  /**
   * Puts the topology ahead of the one in the job's jar. This JVM's class path stands for Flink's,
   * and has a module of another Jackson, as Hadoop's has.
   */
  private static StreamGraph clusterGraph(Explained topology, String engine) throws Exception {
    Path own = Files.createTempDirectory(folder, engine);
    Path entry = own.resolve(PackagedTopology.ENTRY);
    Files.createDirectories(entry.getParent());
    Files.write(
        entry, Utils.javaSerialize(new PackagedTopology(topology.submission(), engine, true)));
    List<URL> classPath = List.of(own.toUri().toURL(), jobJar.toUri().toURL());
    try (PackagedProgram program =
        PackagedProgram.newBuilder()
            .setUserClassPaths(classPath)
            .setEntryPointClassName("dev.landfall.cluster.internal.job.JobMain")
            .build()) {
      return (StreamGraph)
          PackagedProgramUtils.getPipelineFromProgram(program, new Configuration(), 1, false);
    }
  }

  private static String describe(JsonNode edge, String beforeReceiver) {
    return "%s > %s%s: %s"
        .formatted(
            edge.get("from").asText(),
            beforeReceiver,
            edge.get("to").asText(),
            edge.get("flinkPartitioner").asText());
  }

  /** Between a source and its transforms, Beam's runner has an operator of its own. */
  private static List<String> beamEdgesOf(StreamGraph graph, List<String> senders) {
    List<String> found = new ArrayList<>();
    for (String sender : senders) {
      graph.getStreamNodes().stream()
          .filter(node -> node.getOperatorName().equals("Source: " + sender))
          .flatMap(source -> source.getOutEdges().stream().map(graph::getTargetVertex))
          .flatMap(runners -> runners.getOutEdges().stream().map(graph::getTargetVertex))
          .flatMap(transform -> transform.getOutEdges().stream())
          .map(
              edge ->
                  "%s > %s > %s: %s"
                      .formatted(
                          sender,
                          graph.getSourceVertex(edge).getOperatorName(),
                          graph.getTargetVertex(edge).getOperatorName(),
                          edge.getPartitioner()))
          .forEach(edge -> found.add(edge.replaceAll("/ParMultiDo\\(\\w+\\)", "")));
    }
    return found;
  }

  private static List<String> edgesOf(StreamGraph graph) {
    return graph.getStreamNodes().stream()
        .flatMap(node -> node.getOutEdges().stream())
        .map(
            edge ->
                "%s > %s: %s"
                    .formatted(
                        graph.getSourceVertex(edge).getOperatorName(),
                        graph.getTargetVertex(edge).getOperatorName(),
                        edge.getPartitioner()))
        .toList();
  }
}
