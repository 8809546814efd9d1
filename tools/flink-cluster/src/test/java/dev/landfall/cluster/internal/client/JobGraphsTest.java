package dev.landfall.cluster.internal.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.landfall.cluster.internal.job.Call;
import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.plan.Submission;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.streaming.api.graph.StreamEdge;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.runtime.partitioner.GlobalPartitioner;
import org.apache.storm.Config;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.testing.TestWordCounter;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The jobs that {@code JobMain} builds from a topology's jars. */
class JobGraphsTest {
  private static final String LAYOUT = "landfall.layout";
  private static final Map<String, Object> TWO_PINNED_WORKERS =
      Map.of(Config.TOPOLOGY_WORKERS, 2, LAYOUT, "pinned");

  @Test
  void oneWorkerIsPinnedToOneSlotWhereNoEdgeCarriesTuples() throws Exception {
    StreamGraph job = build("flink", Map.of(), words(2), Map.of());

    assertThat(Slots.of(job)).isOne();
    assertThat(job.getStreamNodes())
        .extracting(StreamNode::getOperatorName)
        .contains("words [4]", "count [2]", "count [3]");
    assertThat(edgesOf(job, "words [4]"))
        .as("edges that only keep the operators in one failover region")
        .hasSize(2)
        .extracting(edge -> edge.getOutputTag().getId())
        .containsOnly("tie");
  }

  @Test
  void pinnedWorkersHaveASlotEachAndEdgesOnlyBetweenThem() throws Exception {
    StreamGraph job = build("flink", TWO_PINNED_WORKERS, words(2), Map.of());

    assertThat(Slots.of(job)).isEqualTo(2);
    assertThat(job.getStreamNodes()).extracting(StreamNode::getParallelism).containsOnly(1);
    assertThat(job.getStreamNodes())
        .filteredOn(node -> node.getOperatorName().equals(Call.OPERATOR))
        .extracting(StreamNode::getSlotSharingGroup)
        .containsExactlyInAnyOrder("worker 0", "worker 1");
    assertThat(edgesOf(job, "words [5]"))
        .hasSize(2)
        .allSatisfy(
            edge -> {
              assertThat(edge.getPartitioner()).isInstanceOf(GlobalPartitioner.class);
              assertThat(edge.getOutputTag().getId())
                  .matches(crossesSlots(job, edge) ? "to executor \\d+" : "tie");
            })
        .extracting(edge -> crossesSlots(job, edge))
        .containsExactlyInAnyOrder(true, false);
  }

  @Test
  void acksReachTheSpoutsWorkerThroughItsFeedbackSink() throws Exception {
    StreamGraph job = build("flink", TWO_PINNED_WORKERS, words(2), Map.of());
    String slot = node(job, "words [5]").getSlotSharingGroup();

    StreamNode sink = node(job, "back to " + slot);
    assertThat(sink.getSlotSharingGroup()).isEqualTo(slot);
    assertThat(sink.getInEdges()).singleElement().matches(edge -> crossesSlots(job, edge));
  }

  @Test
  void severalWorkersAreSpreadWithAnOperatorForEachComponent() throws Exception {
    StreamGraph job = build("flink", Map.of(Config.TOPOLOGY_WORKERS, 2), words(3), Map.of());

    assertThat(Slots.of(job)).isEqualTo(3);
    assertThat(node(job, "count").getParallelism()).isEqualTo(3);
    assertThat(node(job, Call.OPERATOR).getParallelism())
        .as("a control operator in each slot")
        .isEqualTo(3);
  }

  @Test
  void aPinnedJobWithTooManyEdgesIsRefused() {
    var builder = new TopologyBuilder();
    builder.setSpout("words", new TestWordSpout(), 50);
    builder.setBolt("count", new TestWordCounter(), 50).shuffleGrouping("words");

    assertRefused(
        () -> build("flink", TWO_PINNED_WORKERS, builder.createTopology(), Map.of()),
        "needs more than 1,000 edges between its executors in the pinned layout");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          flink | loose  | Set it to pinned or spread
          beam  | pinned | Beam can pin only a topology of one worker
          beam  | spread | Set landfall.backchannel.rendezvous
          """)
  void aLayoutThatCannotWorkIsRefused(String engine, String layout, String message) {
    assertRefused(
        () -> build(engine, Map.of(Config.TOPOLOGY_WORKERS, 2, LAYOUT, layout), words(2), Map.of()),
        message);
  }

  @ParameterizedTest
  @CsvSource({
    "scheduler-mode, reactive, reactive mode",
    "job.autoscaler.enabled, true, autoscaler"
  })
  void onlyAPinnedJobOnFlinkAcceptsRescaling(String key, String value, String name)
      throws Exception {
    Map<String, String> rescaling = Map.of(key, value);
    String message = "Flink's " + name + " changes a job's parallelism";

    assertThat(Slots.of(build("flink", Map.of(), words(2), rescaling))).isOne();
    assertRefused(() -> build("flink", Map.of(LAYOUT, "spread"), words(2), rescaling), message);
    assertRefused(() -> build("beam", Map.of(), words(2), rescaling), message);
  }

  @Test
  void aJobRestartsForEverAndOutlastsFailedCheckpoints() throws Exception {
    StreamGraph job = build("flink", Map.of(), words(2), Map.of());

    assertThat(job.getJobConfiguration().get(RestartStrategyOptions.RESTART_STRATEGY))
        .isEqualTo("exponential-delay");
    assertThat(job.getCheckpointConfig().getTolerableCheckpointFailureNumber())
        .isEqualTo(Integer.MAX_VALUE);
  }

  @Test
  void theUsersSettingsOfFlinkWinExceptForUnalignedCheckpoints() throws Exception {
    StreamGraph job =
        build(
            "flink",
            Map.of(),
            words(2),
            Map.of(
                RestartStrategyOptions.RESTART_STRATEGY.key(), "none",
                CheckpointingOptions.TOLERABLE_FAILURE_NUMBER.key(), "3",
                CheckpointingOptions.CHECKPOINTING_INTERVAL.key(), "1 s",
                CheckpointingOptions.ENABLE_UNALIGNED.key(), "true"));

    assertThat(job.getJobConfiguration().get(RestartStrategyOptions.RESTART_STRATEGY))
        .isEqualTo("none");
    assertThat(job.getCheckpointConfig().getTolerableCheckpointFailureNumber()).isEqualTo(3);
    assertThat(job.getCheckpointConfig().isUnalignedCheckpointsEnabled()).isFalse();
  }

  @Test
  void aPackagedJobTakesNoArgumentButItsDeployment() {
    assertRefused(
        () ->
            JobJars.packagedJob(
                Submission.of("words", Map.of(), words(2)), "flink", Map.of(), "-n", "2"),
        "The job's only option is --deployment NAME");
  }

  private static StormTopology words(int counters) {
    var builder = new TopologyBuilder();
    builder.setSpout("words", new TestWordSpout());
    builder
        .setBolt("count", new TestWordCounter(), counters)
        .fieldsGrouping("words", new Fields("word"));
    return builder.createTopology();
  }

  private static StreamGraph build(
      String engine,
      Map<String, Object> conf,
      StormTopology topology,
      Map<String, String> flinkSettings)
      throws Exception {
    return JobJars.packagedJob(Submission.of("words", conf, topology), engine, flinkSettings);
  }

  private static StreamNode node(StreamGraph job, String name) {
    List<StreamNode> named =
        job.getStreamNodes().stream().filter(node -> node.getOperatorName().equals(name)).toList();
    assertThat(named).as("%s among %s", name, job.getStreamNodes()).hasSize(1);
    return named.get(0);
  }

  private static List<StreamEdge> edgesOf(StreamGraph job, String sender) {
    return node(job, sender).getOutEdges();
  }

  private static boolean crossesSlots(StreamGraph job, StreamEdge edge) {
    return !job.getSourceVertex(edge)
        .getSlotSharingGroup()
        .equals(job.getTargetVertex(edge).getSlotSharingGroup());
  }

  private static void assertRefused(ThrowingCallable build, String message) {
    assertThatExceptionOfType(Engine.Refusal.class)
        .isThrownBy(build)
        .withMessageContaining(message);
  }
}
