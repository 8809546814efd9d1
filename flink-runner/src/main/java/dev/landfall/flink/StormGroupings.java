package dev.landfall.flink;

import dev.landfall.flink.internal.flinkapi.FlinkInternals;
import dev.landfall.flink.internal.keys.KeyPlacement;
import dev.landfall.flink.internal.keys.KeyType;
import dev.landfall.flink.internal.keys.RouteFunction;
import dev.landfall.flink.internal.values.RecordFields;
import dev.landfall.internal.embedding.NativeGrouping;
import java.util.List;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.api.java.typeutils.TypeExtractor;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.storm.grouping.CustomStreamGrouping;

/**
 * Storm's groupings for a {@link DataStream}. Subtask {@code i} of the next operator gets what the
 * task with index {@code i} would get in Storm.
 *
 * <p>Where a method takes {@code tasks}, the next operator must have that parallelism, or the job
 * fails before a record is routed. Field names are those of a Row, a POJO or a tuple. Wrong use
 * throws {@link IllegalArgumentException}.
 */
public final class StormGroupings {
  private StormGroupings() {}

  /** Sends records to each subtask in turn, by {@code rebalance}. */
  public static <T> DataStream<T> shuffle(DataStream<T> records) {
    return records.rebalance();
  }

  /** Leaves the choice to Flink, which makes it a {@link #shuffle}. */
  public static <T> DataStream<T> none(DataStream<T> records) {
    return shuffle(records);
  }

  /** Sends records in turn to the subtasks that {@code rescale} gives their sender. */
  public static <T> DataStream<T> localOrShuffle(DataStream<T> records) {
    return records.rescale();
  }

  /** Sends each record to every subtask, by {@code broadcast}. */
  public static <T> DataStream<T> all(DataStream<T> records) {
    return records.broadcast();
  }

  /** Sends all records to subtask 0, by {@code global}. It is also Trident's {@code global}. */
  public static <T> DataStream<T> global(DataStream<T> records) {
    return records.global();
  }

  /**
   * Keys the stream by the named fields, so that each key lands on the subtask that Storm would
   * choose. The max parallelism is the environment's at the time of this call, or Flink's default.
   * Keyed state can be restored only with the same {@code tasks} and max parallelism.
   */
  public static <T> KeyedStream<T, StormKey> fields(
      DataStream<T> records, int tasks, String... fields) {
    RecordFields<T> shape = new RecordFields<>(records.getType());
    List<String> key = NativeGrouping.checkKey(fields);
    return keyBy(records, tasks, shape.typesOf(key), shape.select(key)::read);
  }

  /**
   * As {@link #fields(DataStream, int, String...)}, by one value. A tuple or Row counts as several.
   */
  public static <T, K> KeyedStream<T, StormKey> fields(
      DataStream<T> records, int tasks, KeySelector<T, K> key) {
    return fields(records, tasks, key, TypeExtractor.getKeySelectorTypes(key, records.getType()));
  }

  /** As {@link #fields(DataStream, int, KeySelector)}, for a key whose type Flink cannot infer. */
  public static <T, K> KeyedStream<T, StormKey> fields(
      DataStream<T> records, int tasks, KeySelector<T, K> key, TypeInformation<K> type) {
    RecordFields<K> shape = RecordFields.ofKey(type);
    return keyBy(records, tasks, shape.typesOf(shape.names()), valuesOf(records, key, shape));
  }

  /** Sends each record to the subtask with the given index. One out of range fails the job. */
  public static <T> DataStream<T> direct(DataStream<T> records, KeySelector<T, Integer> index) {
    return records.partitionCustom(NativeGrouping::checkIndex, index);
  }

  /** Sends each record to the one of its key's two subtasks that its sender has used less. */
  public static <T> DataStream<T> partialKey(DataStream<T> records, int tasks, String... fields) {
    RecordFields<T> shape = new RecordFields<>(records.getType());
    List<String> key = NativeGrouping.checkKey(fields);
    shape.typesOf(key).forEach(KeyType::checkHashable);
    return RouteFunction.apply(
        records, "partialKey", NativeGrouping.partialKey(key, tasks), shape.select(key)::read);
  }

  /**
   * As {@link #partialKey(DataStream, int, String...)}, by one value. A tuple or Row counts as
   * several.
   */
  public static <T, K> DataStream<T> partialKey(
      DataStream<T> records, int tasks, KeySelector<T, K> key) {
    return partialKey(
        records, tasks, key, TypeExtractor.getKeySelectorTypes(key, records.getType()));
  }

  /**
   * As {@link #partialKey(DataStream, int, KeySelector)}, for a key whose type Flink cannot infer.
   */
  public static <T, K> DataStream<T> partialKey(
      DataStream<T> records, int tasks, KeySelector<T, K> key, TypeInformation<K> type) {
    RecordFields<K> shape = RecordFields.ofKey(type);
    shape.typesOf(shape.names()).forEach(KeyType::checkHashable);
    return RouteFunction.apply(
        records,
        "partialKey",
        NativeGrouping.partialKey(shape.names(), tasks),
        valuesOf(records, key, shape));
  }

  /**
   * Sends a copy of each record to each task that {@code grouping} chooses: none, one or several.
   * Each sending subtask prepares its own instance, with the target tasks 1 to {@code tasks}.
   *
   * @param fields what the grouping sees of a record, as in {@link EmbeddedBolt#withInputFields}
   */
  public static <T> DataStream<T> custom(
      DataStream<T> records, int tasks, CustomStreamGrouping grouping, String... fields) {
    RecordFields<T> shape = new RecordFields<>(records.getType());
    List<String> seen = shape.orAll(List.of(fields));
    return RouteFunction.apply(
        records, "custom", NativeGrouping.custom(grouping, seen, tasks), shape.asTuple(seen)::read);
  }

  /** Trident's name for {@link #fields(DataStream, int, String...)}. */
  public static <T> KeyedStream<T, StormKey> partitionBy(
      DataStream<T> records, int tasks, String... fields) {
    return fields(records, tasks, fields);
  }

  /** Trident's name for {@link #all}. */
  public static <T> DataStream<T> broadcast(DataStream<T> records) {
    return all(records);
  }

  /** Sends the records of a batch to the partition that Trident gives that transaction id. */
  public static <T> DataStream<T> batchGlobal(
      DataStream<T> records, int tasks, KeySelector<T, Long> batch) {
    KeySelector<T, Long> id = records.getExecutionEnvironment().clean(batch);
    return RouteFunction.apply(
        records,
        "batchGlobal",
        NativeGrouping.batchGlobal(tasks),
        record -> NativeGrouping.inBatch(id.getKey(record), List.of()));
  }

  /**
   * As {@link #custom}, for a grouping written for Trident: it sees a {@code TransactionAttempt} as
   * value 0, with the transaction id that {@code batch} gives, and then the record's fields.
   */
  public static <T> DataStream<T> partition(
      DataStream<T> records,
      int tasks,
      KeySelector<T, Long> batch,
      CustomStreamGrouping grouping,
      String... fields) {
    RecordFields<T> shape = new RecordFields<>(records.getType());
    List<String> seen = shape.orAll(List.of(fields));
    RecordFields.Reader<T> reader = shape.asTuple(seen);
    KeySelector<T, Long> id = records.getExecutionEnvironment().clean(batch);
    return RouteFunction.apply(
        records,
        "partition",
        NativeGrouping.trident(grouping, seen, tasks),
        record -> NativeGrouping.inBatch(id.getKey(record), reader.read(record)));
  }

  private static <T, K> KeySelector<T, List<Object>> valuesOf(
      DataStream<T> records, KeySelector<T, K> key, RecordFields<K> shape) {
    KeySelector<T, K> clean = records.getExecutionEnvironment().clean(key);
    RecordFields.Reader<K> reader = shape.select(shape.names());
    return record -> reader.read(clean.getKey(record));
  }

  private static <T> KeyedStream<T, StormKey> keyBy(
      DataStream<T> records,
      int tasks,
      List<TypeInformation<?>> types,
      KeySelector<T, List<Object>> values) {
    KeyPlacement placement = KeyPlacement.of(tasks, records.getExecutionEnvironment());
    return FlinkInternals.<T, StormKey>checkedKeyBy(
        records,
        record -> placement.keyOf(values.getKey(record)),
        new KeyType(types, placement),
        placement.maxParallelism(),
        (parallelism, max) -> {
          placement.checkParallelism(parallelism);
          placement.checkMaxParallelism(max);
        });
  }
}
