package dev.landfall.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.landfall.RunningTopology;
import dev.landfall.TopologyFailedException;
import dev.landfall.flink.internal.JobTranslator;
import dev.landfall.internal.plan.Locality;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.RunMode;
import dev.landfall.internal.plan.Submission;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.runtime.checkpoint.CheckpointStatsSnapshot;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.runtime.jobgraph.JobVertexID;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamGraphHasherV2;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.test.junit5.InjectMiniCluster;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.storm.Config;
import org.apache.storm.grouping.ShuffleGrouping;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.testing.TestWordCounter;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class FlinkTopologiesTest {
  @RegisterExtension static final MiniClusterExtension FLINK = MiniClusters.withSlots(4);

  private static final int ROOTS = 2000;
  private static final AtomicInteger ACKS = new AtomicInteger();
  private static final AtomicInteger LAST_LAPS = new AtomicInteger();
  private static final AtomicInteger OPENS = new AtomicInteger();

  private StreamExecutionEnvironment env;
  private final TopologyBuilder builder = new TopologyBuilder();

  @BeforeEach
  void useTheCluster() {
    env = StreamExecutionEnvironment.getExecutionEnvironment();
  }

  @Test
  void eachGroupingHasItsPartitionerAndEachComponentItsOperator() throws Exception {
    builder.setSpout("spout", new TestWordSpout(), 2);
    Fields word = new Fields("word");
    bolt("shuffle").shuffleGrouping("spout");
    bolt("none").noneGrouping("spout");
    bolt("fields").fieldsGrouping("spout", word);
    bolt("all").allGrouping("spout");
    bolt("global").globalGrouping("spout");
    bolt("local").localOrShuffleGrouping("spout");
    bolt("direct").directGrouping("spout");
    bolt("partial").partialKeyGrouping("spout", word);
    bolt("custom").customGrouping("spout", new ShuffleGrouping());

    translate("graph");

    StreamGraph graph = env.getStreamGraph();
    assertThat(
            graph.getStreamNodes().stream()
                .filter(node -> node.getOperatorName().equals("spout"))
                .flatMap(node -> node.getOutEdges().stream())
                .map(
                    edge -> {
                      StreamNode target = graph.getStreamNode(edge.getTargetId());
                      return target.getOperatorName()
                          + " x"
                          + target.getParallelism()
                          + " "
                          + edge.getPartitioner();
                    }))
        .containsExactlyInAnyOrder(
            "shuffle x3 CUSTOM",
            "none x3 CUSTOM",
            "fields x3 HASH",
            "all x3 BROADCAST",
            "global x3 GLOBAL",
            "local x3 CUSTOM",
            "direct x3 CUSTOM",
            "partial x3 CUSTOM",
            "custom x3 CUSTOM",
            "back to spout x2 FORWARD");
  }

  @Test
  void aCycleThatPausesLetsCheckpointsComplete(@InjectMiniCluster MiniCluster cluster)
      throws Exception {
    env.enableCheckpointing(200);
    builder.setSpout("spout", new Roots());
    builder.setBolt("A", new Lap(true), 2).shuffleGrouping("spout").shuffleGrouping("B");
    builder.setBolt("B", new Lap(false), 2).fieldsGrouping("A", new Fields("root"));
    // Two workers, so that the way back leads through Flink.
    Map<String, Object> conf =
        Map.of(Config.TOPOLOGY_WORKERS, 2, Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE, 128);

    try (RunningTopology topology =
        FlinkTopologies.submit(env, "cycle", conf, builder.createTopology())) {
      await().atMost(Duration.ofMinutes(1)).until(() -> ACKS.get() == ROOTS);

      JobID job =
          cluster.listJobs().get().stream()
              .filter(each -> each.getJobName().equals("cycle"))
              .findFirst()
              .orElseThrow()
              .getJobId();
      CheckpointStatsSnapshot checkpoints =
          cluster.getExecutionGraph(job).get().getCheckpointStatsSnapshot();
      assertThat(checkpoints.getCounts().getNumberOfCompletedCheckpoints()).isPositive();
      assertThat(topology.id()).startsWith("cycle-");
    }
    assertThat(LAST_LAPS).hasValue(ROOTS);
    assertThat(OPENS).hasValue(1);
  }

  @Test
  void shufflePassesOverATaskThatIsStuck() throws Exception {
    builder.setSpout("spout", new Steady());
    builder.setBolt("bolt", new FirstIsStuck(), 2).shuffleGrouping("spout");
    Map<String, Object> conf = Map.of(Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE, 4096);

    try (RunningTopology topology =
        FlinkTopologies.submit(env, "stuck", conf, builder.createTopology())) {
      try {
        // An even shuffle never gives one task more than half.
        await().until(() -> FirstIsStuck.EXECUTED.get() > 100 + Steady.EMITTED.get() * 2 / 3);
      } finally {
        topology.deactivate();
        FirstIsStuck.RELEASE.complete(null);
      }
    }
  }

  @Test
  void anExceptionEndsTheTopologyAndNamesItsTask() throws Exception {
    builder.setSpout("spout", new TestWordSpout());
    builder.setBolt("lap", new Lap(false)).shuffleGrouping("spout");

    RunningTopology topology =
        FlinkTopologies.submit(env, "crash", Map.of(), builder.createTopology());

    assertThatThrownBy(() -> topology.termination().get())
        .cause()
        .isInstanceOf(TopologyFailedException.class)
        .hasMessage("Bolt \"lap\", task 2, failed")
        .hasCauseInstanceOf(ClassCastException.class);
    assertThatThrownBy(topology::close).isInstanceOf(TopologyFailedException.class);
  }

  @Test
  void idsThatStormAllowsDoNotClashWithTheJobsOwn() throws Exception {
    builder.setSpout("s", new TestWordSpout());
    Stream.of("", "start of s", "back to s").forEach(id -> bolt(id).shuffleGrouping("s"));

    translate("names");

    assertThat(env.getStreamGraph().getJobGraph().getNumberOfVertices()).isEqualTo(6);
  }

  @Test
  void chainsThatNoEdgeJoinsHaveOneSourceAndSoRestartTogether() throws Exception {
    builder.setSpout("one", new TestWordSpout(), 2);
    builder.setSpout("other", new TestWordSpout());

    translate("apart");

    assertThat(env.getStreamGraph().getJobGraph().getVertices())
        .filteredOn(JobVertex::isInputVertex)
        .singleElement()
        .returns(1, JobVertex::getParallelism);
  }

  @Test
  void unalignedCheckpointsAreRefusedEvenIfTheyAreTurnedOnLater() throws Exception {
    builder.setSpout("spout", new TestWordSpout());
    bolt("all").allGrouping("spout");
    Map<String, Object> conf = Map.of(Config.TOPOLOGY_ACKER_EXECUTORS, 0);
    EmbeddedTopology.of("early", conf, builder.createTopology()).addTo(env);
    env.configure(new Configuration().set(RestartStrategyOptions.RESTART_STRATEGY, "none"));
    env.enableCheckpointing(100).getCheckpointConfig().enableUnalignedCheckpoints();

    assertThatThrownBy(env::execute).hasStackTraceContaining("from an unaligned checkpoint");
    assertThatThrownBy(() -> FlinkTopologies.submit(env, "late", conf, builder.createTopology()))
        .isInstanceOf(TopologyFailedException.class)
        .cause()
        .hasMessageContaining("from an unaligned checkpoint");
  }

  @ParameterizedTest
  @CsvSource({
    "scheduler-mode, reactive, reactive mode",
    "job.autoscaler.enabled, true, autoscaler"
  })
  void settingsThatRescaleAreRefused(String key, String value, String message) {
    builder.setSpout("spout", new TestWordSpout());
    var rescaling =
        StreamExecutionEnvironment.getExecutionEnvironment(
            Configuration.fromMap(Map.of(key, value)));

    assertThatThrownBy(
            () -> FlinkTopologies.submit(rescaling, "t", Map.of(), builder.createTopology()))
        .cause()
        .hasMessageContaining(message);
    assertThatThrownBy(
            () ->
                EmbeddedTopology.of("t", Map.of(), builder.createTopology())
                    .atMostOnce()
                    .addTo(rescaling))
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"t/spout", "t/bolt", "t/__back to spout"})
  void anOperatorWithFewerSubtasksFailsTheJob(String uid, @InjectMiniCluster MiniCluster cluster)
      throws Exception {
    builder.setSpout("spout", new TestWordSpout(), 2);
    bolt("bolt").fieldsGrouping("spout", new Fields("word"));
    translate("t");
    JobGraph graph = env.getStreamGraph().getJobGraph();
    graph
        .findVertexByID(new JobVertexID(StreamGraphHasherV2.generateUserSpecifiedHash(uid)))
        .setParallelism(1);

    assertThatThrownBy(() -> cluster.executeJobBlocking(graph))
        .hasStackTraceContaining("with 1 subtasks, but the topology was planned for");
  }

  private void translate(String name) throws Exception {
    Plan plan = Plan.of(Submission.of(name, Map.of(), builder.createTopology()));
    JobTranslator.translate(
        plan, new PackedPlan(plan, new RunMode.Embedded(Locality.ONE_JVM)), env);
  }

  private BoltDeclarer bolt(String id) {
    return builder.setBolt(id, new TestWordCounter(), 3).setNumTasks(5);
  }

  private static final class Roots extends BaseRichSpout {
    private transient SpoutOutputCollector out;
    private int next;

    @Override
    public void open(
        Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
      OPENS.incrementAndGet();
      out = collector;
    }

    @Override
    public void nextTuple() {
      if (next < ROOTS) {
        out.emit(new Values(next, 0), next++);
      }
    }

    @Override
    public void ack(Object id) {
      ACKS.incrementAndGet();
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("root", "hops"));
    }
  }

  private static final class Steady extends BaseRichSpout {
    static final AtomicInteger EMITTED = new AtomicInteger();

    private transient SpoutOutputCollector out;

    @Override
    public void open(
        Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
      out = collector;
    }

    @Override
    public void nextTuple() {
      Utils.sleep(1);
      out.emit(new Values(EMITTED.incrementAndGet()));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("n"));
    }
  }

  private static final class FirstIsStuck extends BaseBasicBolt {
    static final AtomicInteger EXECUTED = new AtomicInteger();
    static final CompletableFuture<Void> RELEASE = new CompletableFuture<>();

    private boolean isFirst;

    @Override
    public void prepare(Map<String, Object> conf, TopologyContext context) {
      isFirst = context.getThisTaskIndex() == 0;
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      if (isFirst) {
        RELEASE.join();
      }
      EXECUTED.incrementAndGet();
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
  }

  private static final class Lap extends BaseBasicBolt {
    private final boolean pauses;

    Lap(boolean pauses) {
      this.pauses = pauses;
    }

    @Override
    public void execute(Tuple input, BasicOutputCollector out) {
      int root = input.getInteger(0);
      int hops = input.getInteger(1);
      if (pauses && root == 100 && hops == 2) {
        Utils.sleep(5000);
      }
      if (hops < 9) {
        out.emit(new Values(root, hops + 1));
      } else {
        LAST_LAPS.incrementAndGet();
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("root", "hops"));
    }
  }
}
