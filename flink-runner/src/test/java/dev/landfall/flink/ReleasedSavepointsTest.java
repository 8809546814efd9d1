package dev.landfall.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.landfall.fixtures.DelayBolt;
import dev.landfall.fixtures.LogSpout;
import dev.landfall.fixtures.Topologies;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.RichFilterFunction;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.flink.types.Row;
import org.apache.flink.util.OutputTag;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Restores savepoints that the first release (commit fa93062) took of these programs. Every later
 * release must open them, so they are never written again.
 *
 * <p>Each savepoint holds the numbers below 25, as unacked input or as keys with state.
 */
@Timeout(120)
class ReleasedSavepointsTest {
  @RegisterExtension static final MiniClusterExtension FLINK = MiniClusters.withSlots(4);

  private static final List<Long> STORED = LongStream.range(0, 25).boxed().toList();
  private static final TypeInformation<Row> NUMBER =
      Types.ROW_NAMED(new String[] {"n"}, Types.LONG);
  private static final Set<Long> OUTPUT = ConcurrentHashMap.newKeySet();

  @BeforeEach
  void reset() {
    OUTPUT.clear();
    LogSpout.reset();
  }

  @Test
  void aBoltGetsItsUnackedInputAgain() throws Exception {
    assertOutputsTheStoredNumbers(delayedByBolt(2));
  }

  @Test
  void aBoltsGroupedInputIsNotRestoredToOtherTasks() {
    assertThatThrownBy(() -> assertOutputsTheStoredNumbers(delayedByBolt(3)))
        .hasStackTraceContaining("Restore it with a parallelism of 2");
  }

  @Test
  void aTopologyGetsItsUnackedInputAgain() throws Exception {
    StreamExecutionEnvironment env = restoring("topology-1");
    var output = new OutputTag<>("default", NUMBER);

    assertOutputsTheStoredNumbers(
        EmbeddedTopology.of("delaying", Map.of(), Topologies.delaying())
            .withInput("numbers", numbers(env), "n")
            .withOutput("last", output)
            .addTo(env)
            .get("last", output));
  }

  /** The operator with the state has no uid, so Flink derives its id from the spout's. */
  @Test
  void keysOfAFieldsGroupingBehindASpoutFindTheirState() throws Exception {
    DataStream<Row> numbers =
        EmbeddedSpout.of("log", new LogSpout()).addTo(restoring("spout-and-fields-1"), NUMBER);

    assertOutputsTheStoredNumbers(
        StormGroupings.fields(numbers, 3, "n").filter(new SeenBefore()).setParallelism(3));
  }

  private static DataStream<Row> delayedByBolt(int tasks) {
    return EmbeddedBolt.of("delay", new DelayBolt(true))
        .applyTo(StormGroupings.fields(numbers(restoring("bolt-1")), tasks, n -> n), NUMBER)
        .uid("delay");
  }

  private static StreamExecutionEnvironment restoring(String savepoint) {
    String path = ReleasedSavepointsTest.class.getResource("/savepoints/" + savepoint).toString();
    Configuration conf =
        new Configuration()
            .set(StateRecoveryOptions.SAVEPOINT_PATH, path)
            .set(RestartStrategyOptions.RESTART_STRATEGY, "none");
    return StreamExecutionEnvironment.getExecutionEnvironment(conf)
        .setParallelism(1)
        .enableCheckpointing(1000);
  }

  /** Has none of the stored numbers, and pushes those out of the bolts that hold them. */
  private static DataStream<Long> numbers(StreamExecutionEnvironment env) {
    var source =
        new DataGeneratorSource<>(
            n -> n, Long.MAX_VALUE, RateLimiterStrategy.perSecond(500), Types.LONG);
    return env.fromSource(source, WatermarkStrategy.noWatermarks(), "numbers")
        .uid("numbers")
        .filter(n -> !STORED.contains(n))
        .startNewChain();
  }

  private static void assertOutputsTheStoredNumbers(DataStream<Row> rows) throws Exception {
    rows.map(row -> OUTPUT.add(row.getFieldAs("n")));
    JobClient job = rows.getExecutionEnvironment().executeAsync();
    CompletableFuture<?> end = job.getJobExecutionResult();
    try {
      await()
          .atMost(Duration.ofSeconds(60))
          .failFast(() -> end.getNow(null) != null)
          .untilAsserted(() -> assertThat(OUTPUT).containsAll(STORED));
    } finally {
      if (!end.isDone()) {
        job.cancel().get();
      }
      await().until(end::isDone);
    }
  }

  /** Passes a record whose key has had one before. */
  private static final class SeenBefore extends RichFilterFunction<Row> {
    @Override
    public boolean filter(Row row) throws IOException {
      ValueState<Boolean> seen =
          getRuntimeContext().getState(new ValueStateDescriptor<>("seen", Types.BOOLEAN));
      boolean wasSeen = seen.value() != null;
      seen.update(true);
      return wasSeen;
    }
  }
}
