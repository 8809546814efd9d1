package dev.landfall.cluster.internal.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.plan.Submission;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.core.execution.CheckpointingMode;
import org.apache.flink.streaming.api.graph.StreamEdge;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.storm.Config;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.testing.TestWordCounter;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.utils.Utils;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The jobs that {@code JobMain} builds from a topology's jars. */
class JobGraphsTest {
  private static final String CONTROL = "landfall";
  private static final List<String> COMPONENTS =
      List.of("words", "fields", "all", "global", "shuffle", "near", "none", "direct", "partial");

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void eachComponentIsOneOperatorAndEachGroupingHasItsPartitioner(int workers) throws Exception {
    StreamGraph job = build("flink", workers(workers), groupings(), Map.of());

    Map<String, String> partitioners = new HashMap<>();
    for (String component : COMPONENTS) {
      assertThat(node(job, component).getParallelism()).as(component).isEqualTo(workers);
    }
    for (StreamEdge edge : node(job, "words").getOutEdges()) {
      partitioners.merge(
          job.getTargetVertex(edge).getOperatorName(),
          edge.getPartitioner().toString(),
          String::concat);
    }
    assertThat(partitioners)
        .isEqualTo(
            Map.of(
                "fields", "HASH",
                "all", "BROADCAST",
                "global", "GLOBAL",
                "shuffle", "CUSTOM",
                "near", "CUSTOM",
                "none", "CUSTOM",
                "direct", "CUSTOM",
                "partial", "CUSTOM"));
  }

  /** The topology has six executors beside its ackers, so the seventh worker has only an acker. */
  @ParameterizedTest
  @CsvSource({"flink, 1", "flink, 2", "flink, 7", "beam, 1", "beam, 2", "beam, 7"})
  void eachWorkerIsOneSlotWithAControlOperator(String engine, int workers) throws Exception {
    StreamGraph job = build(engine, workers(workers), words(5), Map.of());

    assertThat(Slots.of(job)).isEqualTo(workers);
    assertThat(job.getStreamNodes().stream().map(StreamNode::getSlotSharingGroup).distinct())
        .hasSize(1);
    assertThat(node(job, CONTROL).getParallelism()).isEqualTo(workers);
  }

  /** With an edge to any other operator it would restart whenever that one does. */
  @ParameterizedTest
  @ValueSource(strings = {"flink", "beam"})
  void theControlOperatorIsAFailoverRegionOfItsOwn(String engine) throws Exception {
    StreamGraph job = build(engine, workers(2), words(2), Map.of());

    StreamNode control = node(job, CONTROL);
    assertThat(control.getOutEdges()).isEmpty();
    assertThat(control.getInEdges())
        .singleElement()
        .matches(edge -> edge.getPartitioner().isPointwise());
    StreamNode source = job.getSourceVertex(control.getInEdges().get(0));
    assertThat(source.getInEdges()).isEmpty();
    assertThat(source.getOutEdges()).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"flink", "beam"})
  void acksHaveAFeedbackEdgeOnlyBetweenWorkers(String engine) throws Exception {
    StreamGraph job = build(engine, workers(2), words(2), Map.of());

    assertThat(node(job, "feedback sink").getInEdges())
        .singleElement()
        .returns("CUSTOM", edge -> edge.getPartitioner().toString())
        .returns("feedback", edge -> job.getSourceVertex(edge).getOperatorName());
    for (Map<String, Object> conf :
        List.of(workers(1), Utils.merge(workers(2), Map.of(Config.TOPOLOGY_ACKER_EXECUTORS, 0)))) {
      assertThat(build(engine, conf, words(2), Map.of()).getStreamNodes())
          .as("the operators with %s", conf)
          .noneMatch(node -> node.getOperatorName().contains("feedback"));
    }
  }

  @Test
  void theSizeOfAJobDoesNotDependOnItsExecutors() throws Exception {
    assertThat(build("flink", workers(2), words(200), Map.of()).getStreamNodes())
        .hasSameSizeAs(build("flink", workers(2), words(1), Map.of()).getStreamNodes())
        .extracting(StreamNode::getParallelism)
        .allMatch(subtasks -> subtasks <= 2);
  }

  @ParameterizedTest
  @CsvSource({"flink, pinned", "flink, spread", "beam, pinned", "beam, spread"})
  void theLayoutOfTheFirstReleaseIsIgnored(String engine, String layout) throws Exception {
    Map<String, Object> conf = Utils.merge(workers(2), Map.of("landfall.layout", layout));

    assertThat(Slots.of(build(engine, conf, words(5), Map.of()))).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({
    "scheduler-mode, reactive, reactive mode",
    "job.autoscaler.enabled, true, autoscaler"
  })
  void onlyAJobOfOneWorkerAcceptsRescaling(String key, String value, String name) throws Exception {
    Map<String, String> rescaling = Map.of(key, value);
    String message = "Flink's " + name + " changes a job's parallelism";

    for (String engine : List.of("flink", "beam")) {
      assertThat(build(engine, Map.of(), words(2), rescaling).getStreamNodes())
          .as(engine)
          .extracting(StreamNode::getMaxParallelism)
          .containsOnly(1);
      assertRefused(() -> build(engine, workers(2), words(2), rescaling), message);
    }
  }

  @Test
  void aJobRestartsForEverAndOutlastsFailedCheckpoints() throws Exception {
    StreamGraph job = build("flink", Map.of(), words(2), Map.of());

    assertThat(job.getJobConfiguration().get(RestartStrategyOptions.RESTART_STRATEGY))
        .isEqualTo("fixed-delay");
    assertThat(
            job.getJobConfiguration()
                .get(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS))
        .isEqualTo(Integer.MAX_VALUE);
    assertThat(job.getCheckpointConfig().getTolerableCheckpointFailureNumber())
        .isEqualTo(Integer.MAX_VALUE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"flink", "beam"})
  void theUsersSettingsOfFlinkWinButNoBarrierHoldsUpOrStoresTuples(String engine) throws Exception {
    StreamGraph job =
        build(
            engine,
            Map.of(),
            words(2),
            Map.of(
                RestartStrategyOptions.RESTART_STRATEGY.key(),
                "none",
                CheckpointingOptions.TOLERABLE_FAILURE_NUMBER.key(),
                "3",
                CheckpointingOptions.CHECKPOINTING_INTERVAL.key(),
                "1 s",
                CheckpointingOptions.CHECKPOINTING_CONSISTENCY_MODE.key(),
                "EXACTLY_ONCE",
                CheckpointingOptions.ENABLE_UNALIGNED.key(),
                "true"));

    assertThat(job.getJobConfiguration().get(RestartStrategyOptions.RESTART_STRATEGY))
        .isEqualTo("none");
    assertThat(job.getCheckpointConfig().getTolerableCheckpointFailureNumber()).isEqualTo(3);
    assertThat(job.getCheckpointConfig().isUnalignedCheckpointsEnabled()).isFalse();
    assertThat(job.getCheckpointConfig().getCheckpointingConsistencyMode())
        .isEqualTo(CheckpointingMode.AT_LEAST_ONCE);
  }

  @Test
  void aPackagedJobTakesNoArgumentButItsDeployment() {
    assertRefused(
        () ->
            JobJars.packagedJob(
                Submission.of("words", Map.of(), words(2)), "flink", Map.of(), "-n", "2"),
        "The job's only option is --deployment NAME");
  }

  private static Map<String, Object> workers(int count) {
    return Map.of(Config.TOPOLOGY_WORKERS, count);
  }

  /** The bolts have fewer executors than there may be workers, or more. */
  private static StormTopology groupings() {
    var word = new Fields("word");
    var builder = new TopologyBuilder();
    builder.setSpout("words", new TestWordSpout());
    builder.setBolt("fields", new TestWordCounter(), 5).fieldsGrouping("words", word);
    builder.setBolt("all", new TestWordCounter(), 2).allGrouping("words");
    builder.setBolt("global", new TestWordCounter(), 2).globalGrouping("words");
    builder.setBolt("shuffle", new TestWordCounter(), 4).shuffleGrouping("words");
    builder.setBolt("near", new TestWordCounter(), 3).localOrShuffleGrouping("words");
    builder.setBolt("none", new TestWordCounter()).noneGrouping("words");
    builder.setBolt("direct", new TestWordCounter(), 2).directGrouping("words");
    builder.setBolt("partial", new TestWordCounter(), 2).partialKeyGrouping("words", word);
    return builder.createTopology();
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

  private static void assertRefused(ThrowingCallable build, String message) {
    assertThatExceptionOfType(Engine.Refusal.class)
        .isThrownBy(build)
        .withMessageContaining(message);
  }
}
