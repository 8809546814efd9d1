package dev.landfall.flink;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.landfall.flink.internal.keys.KeyPlacement;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.flink.types.Row;
import org.apache.flink.util.Collector;
import org.apache.storm.grouping.ShuffleGrouping;
import org.apache.storm.messaging.netty.Context;
import org.apache.storm.utils.TupleUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class StormGroupingsTest {
  @RegisterExtension static final MiniClusterExtension FLINK = MiniClusters.withSlots(8);

  private static final List<String> WORDS =
      List.of("the", "seven", "a", "b", "c", "polygenelubricants", "");
  private static final Map<String, Long> COUNTS = new ConcurrentHashMap<>();
  private static final Map<String, Integer> SUBTASKS = new ConcurrentHashMap<>();

  public static class Pojo {
    public String word;
    public long n;

    public Pojo() {}

    Pojo(String word, long n) {
      this.word = word;
      this.n = n;
    }
  }

  private StreamExecutionEnvironment env;

  @BeforeEach
  void useTheCluster() {
    env = StreamExecutionEnvironment.getExecutionEnvironment().setParallelism(2);
  }

  @Test
  void eachGroupingIsFlinksOwnPartitioner() {
    Map<String, UnaryOperator<DataStream<Pojo>>> groupings = new HashMap<>();
    groupings.put("shuffle REBALANCE", StormGroupings::shuffle);
    groupings.put("none REBALANCE", StormGroupings::none);
    groupings.put("fields HASH", pojos -> StormGroupings.fields(pojos, 3, "word"));
    groupings.put("partitionBy HASH", pojos -> StormGroupings.partitionBy(pojos, 3, "word"));
    groupings.put("all BROADCAST", StormGroupings::all);
    groupings.put("broadcast BROADCAST", StormGroupings::broadcast);
    groupings.put("global GLOBAL", StormGroupings::global);
    groupings.put("localOrShuffle RESCALE", StormGroupings::localOrShuffle);
    groupings.put("direct CUSTOM", pojos -> StormGroupings.direct(pojos, pojo -> 1));
    groupings.put(
        "partialKey CUSTOM", pojos -> StormGroupings.partialKey(pojos, 3, pojo -> pojo.word));
    groupings.put(
        "custom CUSTOM", pojos -> StormGroupings.custom(pojos, 3, new ShuffleGrouping(), "word"));
    groupings.put(
        "batchGlobal CUSTOM", pojos -> StormGroupings.batchGlobal(pojos, 3, pojo -> pojo.n));
    groupings.put(
        "partition CUSTOM",
        pojos -> StormGroupings.partition(pojos, 3, pojo -> pojo.n, new ShuffleGrouping(), "word"));

    groupings.forEach(
        (name, grouping) -> {
          grouping.apply(pojos()).sinkTo(new DiscardingSink<>()).setParallelism(3);

          assertThat(
                  env.getStreamGraph().getStreamNodes().stream()
                      .flatMap(node -> node.getOutEdges().stream())
                      .map(edge -> edge.getPartitioner().toString())
                      .filter(partitioner -> !partitioner.equals("FORWARD")))
              .as(name)
              .containsExactly(name.substring(name.indexOf(' ') + 1));
        });
  }

  @Test
  void fieldsOfEveryKindOfRecordLandOnStormsSubtask() throws Exception {
    env.setMaxParallelism(720);
    DataStream<Row> rows =
        pojos()
            .map(
                pojo -> {
                  Row row = Row.withNames();
                  row.setField("n", pojo.n);
                  row.setField("word", pojo.word);
                  return row;
                })
            .returns(Types.ROW_NAMED(new String[] {"word", "n"}, Types.STRING, Types.LONG));
    DataStream<Tuple2<String, Long>> tuples =
        pojos()
            .map(pojo -> Tuple2.of(pojo.word, pojo.n))
            .returns(Types.TUPLE(Types.STRING, Types.LONG));

    DataStream<Tuple2<List<Object>, Integer>> landings =
        landings(StormGroupings.fields(pojos(), 7, "n", "word"))
            .union(
                landings(StormGroupings.fields(rows, 7, "n", "word")),
                landings(StormGroupings.fields(tuples, 7, "f1", "f0")),
                landings(
                    StormGroupings.fields(
                        pojos(),
                        7,
                        pojo -> Tuple2.of(pojo.n, pojo.word),
                        Types.TUPLE(Types.LONG, Types.STRING))));

    assertThat(landings.executeAndCollect(100))
        .containsExactlyInAnyOrderElementsOf(
            WORDS.stream()
                .map(word -> List.<Object>of(-100L, word))
                .flatMap(
                    key ->
                        Collections.nCopies(4, Tuple2.of(key, TupleUtils.chooseTaskIndex(key, 7)))
                            .stream())
                .toList());
  }

  @Test
  void keyedStateIsKeptPerWordAcrossASavepoint(@TempDir Path folder) throws Exception {
    JobClient first = countWords(3, new Configuration());
    await().until(() -> COUNTS.size() == WORDS.size());
    String savepoint =
        first
            .stopWithSavepoint(false, folder.toUri().toString(), SavepointFormatType.CANONICAL)
            .get();
    assertThat(COUNTS.values().stream().mapToLong(Long::longValue).sum())
        .as("counted before the savepoint")
        .isLessThan(700);
    Configuration restoring =
        new Configuration().set(StateRecoveryOptions.SAVEPOINT_PATH, savepoint);

    countWords(3, restoring).getJobExecutionResult().get();

    assertThat(COUNTS).isEqualTo(WORDS.stream().collect(toMap(word -> word, word -> 100L)));
    assertThat(SUBTASKS)
        .isEqualTo(
            WORDS.stream()
                .collect(
                    toMap(word -> word, word -> TupleUtils.chooseTaskIndex(List.of(word), 3))));
    assertThatThrownBy(() -> countWords(4, restoring).getJobExecutionResult().get())
        .hasStackTraceContaining("Restore it with the stored numbers");
  }

  @Test
  void theHashesThatSavepointsRelyOnStayTheSame() {
    assertThat(
            Stream.of("the", "seven")
                .map(word -> new KeyPlacement(12, 128).keyOf(List.of(word)).hashCode()))
        .containsExactly(339228691, 693840847);
  }

  @Test
  void aReceiverThatWouldMisrouteFailsTheJob() {
    landings(StormGroupings.fields(pojos(), 7, "word")).setParallelism(6);
    assertThatThrownBy(env::execute)
        .hasStackTraceContaining(
            "made for 7 tasks, but the operator behind it has a parallelism of 6");

    landings(StormGroupings.fields(pojos(), 7, "word")).setMaxParallelism(720);
    assertThatThrownBy(env::execute)
        .hasStackTraceContaining(
            "made for a max parallelism of 128, but the operator behind it has 720");

    StormGroupings.direct(pojos(), pojo -> 2).sinkTo(new DiscardingSink<>());
    assertThatThrownBy(env::execute)
        .hasStackTraceContaining("names task index 2, but there are 2 tasks");

    StormGroupings.partialKey(pojos(), 7, "word").sinkTo(new DiscardingSink<>());
    assertThatThrownBy(env::getStreamGraph)
        .hasMessageContaining("does not allow change of parallelism");
  }

  @Test
  void wrongUseFailsAtOnce() {
    assertThatThrownBy(() -> StormGroupings.fields(pojos(), 3, "wrod"))
        .hasMessageContaining("no field \"wrod\". Choose among [n, word]");
    assertThatThrownBy(() -> StormGroupings.fields(pojos(), 3, pojo -> Row.of(pojo.word)))
        .hasMessageContaining("Types.ROW_NAMED");
    assertThatThrownBy(() -> StormGroupings.fields(pojos(), 0, "word"))
        .hasMessageContaining("1 or more");
    assertThatThrownBy(() -> StormGroupings.fields(pojos(), 3, pojo -> TimeUnit.DAYS))
        .hasMessageContaining("hashes by identity");
    assertThatThrownBy(() -> StormGroupings.fields(pojos(), 3, pojo -> pojo))
        .hasMessageContaining("hashes by identity");
    assertThatThrownBy(() -> StormGroupings.custom(pojos(), 3, new ShuffleGrouping()))
        .hasMessageContaining("have no order");
    assertThatThrownBy(() -> StormGroupings.custom(pojos(), 3, new ShuffleGrouping() {}, "n"))
        .hasMessageContaining("cannot be serialized");
  }

  private DataStream<Pojo> pojos() {
    return MiniClusters.apart(
        env.fromData(WORDS.stream().map(word -> new Pojo(word, -100)).toList()));
  }

  private static <T> SingleOutputStreamOperator<Tuple2<List<Object>, Integer>> landings(
      KeyedStream<T, StormKey> keyed) {
    return keyed
        .process(
            new KeyedProcessFunction<StormKey, T, Tuple2<List<Object>, Integer>>() {
              @Override
              public void processElement(
                  T record, Context context, Collector<Tuple2<List<Object>, Integer>> out) {
                out.collect(
                    Tuple2.of(
                        new ArrayList<>(context.getCurrentKey().values()),
                        getRuntimeContext().getTaskInfo().getIndexOfThisSubtask()));
              }
            })
        .setParallelism(7);
  }

  private static JobClient countWords(int tasks, Configuration conf) throws Exception {
    var env = StreamExecutionEnvironment.getExecutionEnvironment(conf).setParallelism(1);
    var source =
        new DataGeneratorSource<>(
            n -> WORDS.get((int) (n % WORDS.size())),
            700,
            RateLimiterStrategy.perSecond(200),
            Types.STRING);
    DataStream<String> words =
        env.fromSource(source, WatermarkStrategy.noWatermarks(), "words").uid("words");
    StormGroupings.fields(words, tasks, word -> word)
        .map(new Count())
        .uid("count")
        .setParallelism(tasks);
    return env.executeAsync();
  }

  private static final class Count extends RichMapFunction<String, String> {
    @Override
    public String map(String word) throws IOException {
      ValueState<Long> count =
          getRuntimeContext().getState(new ValueStateDescriptor<>("count", Types.LONG));
      count.update(count.value() == null ? 1 : count.value() + 1);
      COUNTS.put(word, count.value());
      SUBTASKS.put(word, getRuntimeContext().getTaskInfo().getIndexOfThisSubtask());
      return word;
    }
  }
}
