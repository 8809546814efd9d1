package dev.landfall.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.storm.grouping.ShuffleGrouping;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Savepoints of a program that has every grouping with operators of its own, each twice. */
@Timeout(120)
class GroupingSavepointsTest {
  @RegisterExtension static final MiniClusterExtension FLINK = MiniClusters.withSlots(2);

  private static final int OPERATORS = 8;

  /** The counts that the operators have started with. */
  private static final Queue<Long> RESTORED = new ConcurrentLinkedQueue<>();

  private static final Set<Integer> COUNTING = ConcurrentHashMap.newKeySet();

  @Test
  void anUnchangedProgramRestoresItsOwnThoughItGivesNoUids(@TempDir Path folder) throws Exception {
    assertRestores(save(false, folder), false);
  }

  @Test
  void oneOfVersion1Opens() throws Exception {
    assertRestores(getClass().getResource("/savepoints/groupings-1").toString(), true);
  }

  static String save(boolean hasUids, Path folder) throws Exception {
    COUNTING.clear();
    JobClient job = start(new Configuration(), hasUids);
    await().until(() -> COUNTING.size() == OPERATORS);
    return job.stopWithSavepoint(false, folder.toUri().toString(), SavepointFormatType.CANONICAL)
        .get();
  }

  private static void assertRestores(String savepoint, boolean hasUids) throws Exception {
    RESTORED.clear();
    JobClient job =
        start(new Configuration().set(StateRecoveryOptions.SAVEPOINT_PATH, savepoint), hasUids);
    await().until(() -> RESTORED.size() == OPERATORS || job.getJobExecutionResult().isDone());
    assertThat(job.getJobExecutionResult()).isNotDone();
    job.cancel().get();

    assertThat(RESTORED).hasSize(OPERATORS).allMatch(count -> count > 0);
  }

  private static JobClient start(Configuration conf, boolean hasUids) throws Exception {
    var env = StreamExecutionEnvironment.getExecutionEnvironment(conf).setParallelism(1);
    var source =
        new DataGeneratorSource<>(
            n -> n, Long.MAX_VALUE, RateLimiterStrategy.perSecond(100), Types.LONG);
    DataStream<Long> numbers =
        env.fromSource(source, WatermarkStrategy.noWatermarks(), "numbers").uid("numbers");
    List<UnaryOperator<DataStream<Long>>> groupings =
        List.of(
            input -> StormGroupings.partialKey(input, 1, n -> n),
            input -> StormGroupings.custom(input, 1, new ShuffleGrouping(), "n"),
            input -> StormGroupings.batchGlobal(input, 1, n -> n),
            input -> StormGroupings.partition(input, 1, n -> n, new ShuffleGrouping(), "n"));
    for (int i = 0; i < OPERATORS; i++) {
      SingleOutputStreamOperator<Long> counted =
          groupings.get(i % groupings.size()).apply(numbers).map(new Count(i));
      if (hasUids) {
        counted.uid("count " + i);
      }
    }
    return env.executeAsync();
  }

  private static final class Count implements MapFunction<Long, Long>, CheckpointedFunction {
    private final int number;
    private transient ListState<Long> state;
    private long count;

    Count(int number) {
      this.number = number;
    }

    @Override
    public Long map(Long n) {
      COUNTING.add(number);
      return ++count;
    }

    @Override
    public void initializeState(FunctionInitializationContext context) throws Exception {
      state =
          context
              .getOperatorStateStore()
              .getListState(new ListStateDescriptor<>("count", Types.LONG));
      state.get().forEach(RESTORED::add);
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) throws Exception {
      state.update(List.of(count));
    }
  }
}
