package dev.landfall.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.landfall.fixtures.DelayBolt;
import dev.landfall.fixtures.LogSpout;
import dev.landfall.fixtures.Topologies;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.test.junit5.InjectMiniCluster;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.flink.types.Row;
import org.apache.flink.util.OutputTag;
import org.apache.storm.Config;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A failure after a checkpoint loses nothing, into and out of each kind of embedded component. */
@Timeout(120)
class DeliveryTest {
  @RegisterExtension static final MiniClusterExtension FLINK = MiniClusters.withSlots(4);

  private static final TypeInformation<Row> NUMBER =
      Types.ROW_NAMED(new String[] {"n"}, Types.LONG);
  private static final OutputTag<Row> OUTPUT = new OutputTag<>("default", NUMBER);
  private static final List<Long> ALL = LongStream.range(0, LogSpout.COUNT).boxed().toList();
  private static final AtomicBoolean HAS_FAILED = new AtomicBoolean();

  /** What the sink's state holds now. */
  private static volatile Set<Long> kept;

  private StreamExecutionEnvironment env;

  @BeforeEach
  void restartOnce() {
    env = environment(new Configuration());
    kept = Set.of();
    HAS_FAILED.set(false);
    LogSpout.reset();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void fromASpout(boolean isUnaligned) throws Exception {
    env.getCheckpointConfig().enableUnalignedCheckpoints(isUnaligned);
    assertNothingIsLost(EmbeddedSpout.of("log", new LogSpout()).addTo(env, NUMBER), true);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void throughABoltThatHoldsItsInputAndDoesNotAnchor(boolean isUnaligned) throws Exception {
    env.getCheckpointConfig().enableUnalignedCheckpoints(isUnaligned);
    assertNothingIsLost(delayed(), false);
  }

  @Test
  void intoATopologyAndOutAgain() throws Exception {
    assertNothingIsLost(
        EmbeddedTopology.of("t", Map.of(), Topologies.delaying())
            .withInput("numbers", numbers(), "n")
            .withOutput("last", OUTPUT)
            .addTo(env)
            .get("last", OUTPUT),
        false);
  }

  @Test
  void fromATopologysSpout() throws Exception {
    assertNothingIsLost(
        EmbeddedTopology.of("t", Map.of(), Topologies.withSpout(0))
            .withOutput("last", OUTPUT)
            .addTo(env)
            .get("last", OUTPUT),
        true);
  }

  @Test
  void aSpoutWaitsForASlowCheckpointWithoutTimingOut(@InjectMiniCluster MiniCluster cluster)
      throws Exception {
    // The first checkpoint comes no sooner than the pause.
    env.enableCheckpointing(3_600_000)
        .getCheckpointConfig()
        .setMinPauseBetweenCheckpoints(3_600_000);
    HAS_FAILED.set(true);
    JobClient job =
        keep(
            EmbeddedSpout.of("log", new LogSpout())
                .withConf(Map.of(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS, 3))
                .addTo(env, NUMBER));

    await().until(() -> kept.containsAll(ALL));
    await()
        .during(Duration.ofSeconds(7))
        .atMost(Duration.ofSeconds(30))
        .until(() -> LogSpout.ACKED.isEmpty() && LogSpout.FAILS.get() == 0);
    cluster.triggerCheckpoint(job.getJobID()).get();

    await().until(() -> LogSpout.ACKED.containsAll(ALL));
    job.cancel().get();
  }

  @Test
  void heldInputCrossesASavepoint(@TempDir Path folder) throws Exception {
    HAS_FAILED.set(true);
    JobClient first = keep(delayed());
    await().until(() -> kept.size() > 20);
    String savepoint =
        first
            .stopWithSavepoint(false, folder.toUri().toString(), SavepointFormatType.CANONICAL)
            .get();

    env = environment(new Configuration().set(StateRecoveryOptions.SAVEPOINT_PATH, savepoint));
    assertNothingIsLost(delayed(), false);
  }

  @Test
  void groupedInputIsNotRestoredToOtherTasks(@TempDir Path folder) throws Exception {
    HAS_FAILED.set(true);
    JobClient first = keep(delayedByFields(2));
    await().until(() -> kept.size() > 20);
    String savepoint =
        first
            .stopWithSavepoint(false, folder.toUri().toString(), SavepointFormatType.CANONICAL)
            .get();

    env = environment(new Configuration().set(StateRecoveryOptions.SAVEPOINT_PATH, savepoint));
    assertThatThrownBy(() -> keep(delayedByFields(3)).getJobExecutionResult().get())
        .hasStackTraceContaining("Restore it with a parallelism of 2");
  }

  private DataStream<Row> delayedByFields(int tasks) {
    return EmbeddedBolt.of("delay", new DelayBolt(false))
        .applyTo(StormGroupings.fields(MiniClusters.apart(numbers()), tasks, n -> n), NUMBER);
  }

  private void assertNothingIsLost(DataStream<Row> output, boolean isFromSpout) throws Exception {
    JobClient job = keep(output);
    try {
      await()
          .atMost(Duration.ofSeconds(60))
          .untilAsserted(
              () -> {
                assertThat(HAS_FAILED).isTrue();
                assertThat(kept).containsAll(ALL);
                assertThat(LogSpout.ACKED).hasSize(isFromSpout ? LogSpout.COUNT : 0);
              });
    } finally {
      job.cancel().get();
    }
    await().until(() -> job.getJobStatus().get().isGloballyTerminalState());
    assertThat(LogSpout.OPEN).hasValue(0);
  }

  private static StreamExecutionEnvironment environment(Configuration conf) {
    conf.set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay")
        .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_DELAY, Duration.ofMillis(10));
    return StreamExecutionEnvironment.getExecutionEnvironment(conf)
        .setParallelism(2)
        .enableCheckpointing(300);
  }

  private DataStream<Long> numbers() {
    var source =
        new DataGeneratorSource<>(
            n -> n, Long.MAX_VALUE, RateLimiterStrategy.perSecond(200), Types.LONG);
    return env.fromSource(source, WatermarkStrategy.noWatermarks(), "numbers").setParallelism(1);
  }

  private DataStream<Row> delayed() {
    return EmbeddedBolt.of("delay", new DelayBolt(false)).applyTo(numbers(), NUMBER);
  }

  private JobClient keep(DataStream<Row> output) throws Exception {
    output.map(new Keeper()).setParallelism(1);
    return env.executeAsync();
  }

  /**
   * Keeps numbers in its state, and throws once: some records after a checkpoint that holds some.
   */
  private static final class Keeper
      implements MapFunction<Row, Row>, CheckpointedFunction, CheckpointListener {
    private final Set<Long> numbers = ConcurrentHashMap.newKeySet();
    private transient ListState<Long> state;
    private int stored;
    private boolean hasCheckpoint;

    @Override
    public Row map(Row row) {
      if (hasCheckpoint && numbers.size() > stored + 10 && !HAS_FAILED.getAndSet(true)) {
        throw new IllegalStateException("The injected failure");
      }
      numbers.add(row.getFieldAs("n"));
      return row;
    }

    @Override
    public void initializeState(FunctionInitializationContext context) throws Exception {
      state =
          context
              .getOperatorStateStore()
              .getListState(new ListStateDescriptor<>("numbers", Types.LONG));
      state.get().forEach(numbers::add);
      kept = numbers;
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) throws Exception {
      state.update(List.copyOf(numbers));
      stored = numbers.size();
    }

    @Override
    public void notifyCheckpointComplete(long checkpoint) {
      hasCheckpoint = stored > 0;
    }
  }
}
