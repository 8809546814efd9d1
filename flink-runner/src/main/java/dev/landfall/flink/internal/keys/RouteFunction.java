package dev.landfall.flink.internal.keys;

import static java.util.Objects.requireNonNull;

import dev.landfall.flink.internal.flinkapi.FlinkInternals;
import dev.landfall.internal.embedding.NativeGrouping;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFlatMapFunction;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** Gives each record one copy for each subtask that a grouping of Storm's chooses. */
public final class RouteFunction<T> extends RichFlatMapFunction<T, Tuple2<Integer, T>> {
  private static final long serialVersionUID = 1L;

  private final NativeGrouping spread;
  private final KeySelector<T, List<Object>> values;
  private transient @Nullable Function<List<Object>, List<Integer>> router;

  private RouteFunction(NativeGrouping spread, KeySelector<T, List<Object>> values) {
    this.spread = spread;
    this.values = values;
  }

  /** Flink refuses to build a job in which the result's consumer has another parallelism. */
  public static <T> DataStream<T> apply(
      DataStream<T> records,
      String name,
      NativeGrouping spread,
      KeySelector<T, List<Object>> values) {
    int tasks = spread.tasks();
    String uid = freeUid(name, records.getExecutionEnvironment());
    SingleOutputStreamOperator<Tuple2<Integer, T>> copies =
        records
            .flatMap(
                new RouteFunction<>(spread, values),
                Types.<Tuple2<Integer, T>>TUPLE(Types.INT, records.getType()))
            .name(name)
            .uid(uid);
    if (records.getParallelism() > 0) {
      // A subtask is a sender, and must see its own records.
      copies.setParallelism(records.getParallelism());
    }
    return copies
        .partitionCustom(
            (Integer index, int subtasks) -> {
              new KeyPlacement(tasks, tasks).checkParallelism(subtasks);
              return index;
            },
            (Tuple2<Integer, T> copy) -> copy.f0)
        .map(copy -> copy.f1, records.getType())
        .name(name + " arrival")
        .uid(uid + " arrival")
        .setParallelism(tasks)
        .forward();
  }

  /**
   * A job may insist on uids, and Flink derives those of later operators from these. So the same
   * program must get the same ones. Both operators are stateless, so nothing is stored under them.
   */
  private static String freeUid(String name, StreamExecutionEnvironment env) {
    Set<String> taken = FlinkInternals.uidsIn(env);
    return Stream.iterate(1, number -> number + 1)
        .map(number -> "__" + name + " " + number)
        .filter(uid -> !taken.contains(uid))
        .findFirst()
        .orElseThrow();
  }

  @Override
  public void open(OpenContext context) {
    TaskInfo subtask = getRuntimeContext().getTaskInfo();
    router = spread.bind(subtask.getIndexOfThisSubtask(), subtask.getNumberOfParallelSubtasks());
  }

  @Override
  public void flatMap(T record, Collector<Tuple2<Integer, T>> out) throws Exception {
    for (Integer index : requireNonNull(router).apply(values.getKey(record))) {
      out.collect(Tuple2.of(index, record));
    }
  }
}
