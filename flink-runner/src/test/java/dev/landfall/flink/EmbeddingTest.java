package dev.landfall.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.landfall.fixtures.DelayBolt;
import dev.landfall.fixtures.LateBolt;
import dev.landfall.fixtures.LogSpout;
import dev.landfall.fixtures.RelayBolt;
import dev.landfall.fixtures.SumBolt;
import dev.landfall.fixtures.Topologies;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.flink.util.CloseableIterator;
import org.apache.flink.util.OutputTag;
import org.apache.storm.Config;
import org.apache.storm.grouping.ShuffleGrouping;
import org.apache.storm.testing.TestWordCounter;
import org.apache.storm.topology.TopologyBuilder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Spouts, bolts and topologies in jobs that do not fail over. */
@Timeout(120)
class EmbeddingTest {
  @RegisterExtension static final MiniClusterExtension FLINK = MiniClusters.withSlots(4);

  private static final OutputTag<Landing> LANDINGS =
      new OutputTag<>("default", TypeInformation.of(Landing.class));

  public record Landing(int task, long n) {}

  public static class Pojo {
    public long n;
    public String unused = "x";
  }

  private StreamExecutionEnvironment env;

  @BeforeEach
  void useTheCluster() {
    env = StreamExecutionEnvironment.getExecutionEnvironment().setParallelism(2);
    LogSpout.reset();
    LateBolt.SOURCES.clear();
    LateBolt.CLEANUPS.set(0);
  }

  @Test
  void aBoltGetsTicksAndEmitsFromItsOwnThreadsOnNamedStreams() throws Exception {
    OutputTag<Long> odd = new OutputTag<>("odd") {};
    SingleOutputStreamOperator<Long> even =
        EmbeddedBolt.of("late", new LateBolt())
            .withInputFields("n")
            .withSource("numbers", "s")
            .withSideOutput(odd)
            .applyTo(env.fromSequence(1, 6), Types.LONG);

    assertThat(even.union(even.getSideOutput(odd).map(n -> -n)).executeAndCollect(100))
        .containsExactlyInAnyOrder(2L, 4L, 6L, -1L, -3L, -5L);
    assertThat(LateBolt.SOURCES).containsOnly("numbers/s");
    assertThat(LateBolt.CLEANUPS).hasValue(2);
  }

  @Test
  void valuesMapToAndFromPojosRowsAndTuples() throws Exception {
    env.getConfig().enableObjectReuse();
    DataStream<Pojo> pojos =
        relay(0)
            .applyTo(env.fromSequence(1, 20), Types.ROW_NAMED(new String[] {"n"}, Types.LONG))
            .map(
                row -> {
                  Pojo pojo = new Pojo();
                  pojo.n = row.getFieldAs("n");
                  return pojo;
                });
    DataStream<Tuple2<Long, Integer>> tuples =
        relay(0).applyTo(StormGroupings.fields(pojos, 3, "n"), Types.TUPLE(Types.LONG, Types.INT));
    DataStream<Landing> landings =
        EmbeddedBolt.of("again", new RelayBolt(0))
            .withInputFields("n", "before")
            .applyTo(StormGroupings.direct(tuples, tuple -> tuple.f1), LANDINGS.getTypeInfo())
            .setParallelism(3);

    assertThat(landings.executeAndCollect(100))
        .containsExactlyInAnyOrderElementsOf(stormsLandings(1, 20));
  }

  @Test
  void aCountWindowThatNeverFillsLetsTheJobEnd() throws Exception {
    env.setParallelism(1);

    assertThat(
            EmbeddedBolt.of("sum", new SumBolt())
                .applyTo(env.fromSequence(1, 25), Types.LONG)
                .executeAndCollect(100))
        .containsExactly(55L, 155L);
  }

  @Test
  void aFailedInputIsReplayedAndAtLastFailsTheJob() throws Exception {
    assertThat(
            relay(3).applyTo(env.fromSequence(1, 5), LANDINGS.getTypeInfo()).executeAndCollect(100))
        .extracting(Landing::n)
        .containsExactlyInAnyOrder(1L, 2L, 3L, 4L, 5L);

    relay(4).applyTo(MiniClusters.apart(env.fromSequence(7, 7)), Types.VOID);
    assertThatThrownBy(env::execute)
        .hasStackTraceContaining("A bolt failed input [7]")
        .hasStackTraceContaining("raise landfall.input.replays");
  }

  @Test
  void aBoltWithoutAcksStillWorksOffItsInput() throws Exception {
    assertThat(
            relay(0)
                .withoutAcks()
                .applyTo(env.fromSequence(1, 20_000), LANDINGS.getTypeInfo())
                .executeAndCollect(30_000))
        .hasSize(20_000);
  }

  @Test
  void aTopologyTakesAStreamForItsSpoutAndEndsWithIt() throws Exception {
    var streams =
        EmbeddedTopology.of("whole", Map.of(Config.TOPOLOGY_WORKERS, 2), Topologies.withSpout(1))
            .withInput("numbers", env.fromSequence(1, 5000))
            .withOutput("last", LANDINGS)
            .addTo(env);

    assertThat(
            streams.get("last", LANDINGS).executeAndCollect(10_000).stream()
                .sorted(Comparator.comparing(Landing::n))
                .toList())
        .isEqualTo(stormsLandings(1, 5000));
  }

  @Test
  void aCycleLivesUntilTheLastOfItsInputsHasEnded() throws Exception {
    var builder = new TopologyBuilder();
    builder.setBolt("a", new RelayBolt(0)).shuffleGrouping("early").shuffleGrouping("b");
    builder.setBolt("b", new LateBolt()).shuffleGrouping("late").shuffleGrouping("c");
    builder.setBolt("c", new DelayBolt(true)).customGrouping("a", new Nobody());
    var streams =
        EmbeddedTopology.of("cycle", Map.of(), builder.createTopology())
            .withInput("early", env.fromData(1L), "n")
            .withInput("late", env.fromData(2L), "n")
            .withOutput("a", LANDINGS)
            .addTo(env);

    assertThat(streams.get("a", LANDINGS).executeAndCollect(10))
        .extracting(Landing::n)
        .containsExactly(1L, 2L);
  }

  @Test
  void aSpoutAtMostOnceNeedsNoCheckpointsAndIsClosedWithTheJob() throws Exception {
    try (CloseableIterator<Long> numbers =
        EmbeddedSpout.of("log", new LogSpout())
            .atMostOnce()
            .addTo(env, Types.LONG)
            .executeAndCollect()) {
      assertThat(Stream.generate(numbers::next).limit(LogSpout.COUNT)).doesNotHaveDuplicates();
      await().until(() -> LogSpout.ACKED.size() == LogSpout.COUNT);
    }
    await().until(() -> LogSpout.OPEN.get() == 0);
  }

  @Test
  void theLastWatermarkWaitsForTheLastOutput() throws Exception {
    DataStream<Landing> landings =
        relay(1).applyTo(env.fromSequence(1, 500), LANDINGS.getTypeInfo());

    assertThat(
            landings
                .map(landing -> 1)
                .assignTimestampsAndWatermarks(
                    WatermarkStrategy.<Integer>forMonotonousTimestamps()
                        .withTimestampAssigner((one, before) -> 1))
                .windowAll(TumblingEventTimeWindows.of(Duration.ofDays(1)))
                .reduce(Integer::sum)
                .executeAndCollect(10))
        .containsExactly(500);
  }

  @Test
  void aBoltThatHoldsAllItMayFailsTheJobAndDoesNotHangIt() {
    EmbeddedBolt.of("delay", new DelayBolt(true))
        .withConf(Map.of(Config.TOPOLOGY_MAX_SPOUT_PENDING, 10, "landfall.input.end.wait.secs", 1))
        .applyTo(MiniClusters.apart(env.fromSequence(1, 3000)), Types.VOID);

    assertThatThrownBy(env::execute).hasStackTraceContaining("Raise topology.max.spout.pending");
  }

  @Test
  void inputThatIsHeldDoesNotTimeOut() throws Exception {
    Map<String, Object> conf =
        Map.of(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS, 1, "landfall.input.end.wait.secs", 3);
    var streams =
        EmbeddedTopology.of("slow", conf, Topologies.delaying())
            .withInput("numbers", env.fromSequence(1, 60), "n")
            .withOutput("last", LANDINGS)
            .addTo(env);

    assertThat(streams.get("last", LANDINGS).executeAndCollect(100)).hasSize(10);
  }

  @Test
  void helperOperatorsHaveUids() {
    env.getConfig().disableAutoGeneratedUIDs();
    DataStream<Long> numbers =
        EmbeddedSpout.of("log", new LogSpout()).atMostOnce().addTo(env, Types.LONG);
    relay(0).applyTo(StormGroupings.partialKey(numbers, 2, n -> n), Types.VOID).uid("mine");

    assertThat(env.getStreamGraph().getStreamNodes())
        .hasSize(5)
        .allMatch(node -> node.getTransformationUID() != null);
  }

  @Test
  void aValueOfAnotherTypeIsNamed() {
    relay(0)
        .applyTo(MiniClusters.apart(env.fromSequence(1, 1)), Types.TUPLE(Types.STRING, Types.INT));

    assertThatThrownBy(env::execute)
        .hasStackTraceContaining("Stream \"default\" of \"relay\" has a java.lang.Long as value 0");
  }

  @Test
  void wrongUseFailsWhenTheJobIsBuilt() {
    DataStream<Long> numbers = env.fromSequence(1, 1);
    EmbeddedTopology topology =
        EmbeddedTopology.of("t", Map.of(), Topologies.withSpout(0)).withOutput("last", LANDINGS);

    assertRefused(
        () -> EmbeddedSpout.of("log", new LogSpout()).addTo(env, Types.LONG),
        "enableCheckpointing",
        "atMostOnce()");
    assertRefused(() -> topology.addTo(env), "Spout \"numbers\"", "checkpoints are off");
    assertRefused(
        () -> topology.withInput("numbres", numbers).addTo(env), "the spouts are [numbers]");
    assertRefused(
        () ->
            EmbeddedTopology.of(
                    "t", Map.of(Config.TOPOLOGY_ACKER_EXECUTORS, 0), Topologies.delaying())
                .withInput("numbers", numbers, "n")
                .addTo(env),
        "has no ackers");
    assertRefused(
        () ->
            EmbeddedTopology.of("t", Map.of(), Topologies.delaying())
                .withInput("numbers", numbers, "m")
                .withOutput("lats", LANDINGS)
                .addTo(env),
        "no component \"lats\"");
    assertRefused(
        () -> relay(0).applyTo(numbers, Types.LONG),
        "has the fields [n, task], but the type Long has 1");
    assertRefused(
        () -> relay(0).applyTo(numbers, TypeInformation.of(Pojo.class)), "has no field \"unused\"");
    assertRefused(
        () ->
            relay(0)
                .withSideOutput(new OutputTag<>("odd", Types.LONG))
                .applyTo(numbers, Types.VOID),
        "no stream \"odd\". Choose among [default]");
    assertRefused(
        () ->
            relay(0)
                .withConf(Map.of("landfall.input.replays", "many"))
                .applyTo(numbers, Types.VOID),
        "whole number");
    assertRefused(
        () -> EmbeddedBolt.of("inner", new TestWordCounter() {}).applyTo(numbers, Types.VOID),
        "non-serializable",
        "prepare");
    assertRefused(
        () ->
            EmbeddedBolt.of("sum", new SumBolt())
                .withConf(Map.of(Config.TOPOLOGY_MAX_SPOUT_PENDING, 5))
                .applyTo(numbers, Types.LONG),
        "may hold 20 tuples");
  }

  private static void assertRefused(Runnable build, String... parts) {
    assertThatThrownBy(build::run)
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll(parts);
  }

  private static EmbeddedBolt relay(int failures) {
    return EmbeddedBolt.of("relay", new RelayBolt(failures)).withInputFields("n");
  }

  private static List<Landing> stormsLandings(long first, long last) {
    return LongStream.rangeClosed(first, last)
        .mapToObj(n -> new Landing(Topologies.taskOf(n), n))
        .toList();
  }

  private static final class Nobody extends ShuffleGrouping {
    @Override
    public List<Integer> chooseTasks(int sender, List<Object> values) {
      return List.of();
    }
  }
}
