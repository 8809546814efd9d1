package dev.landfall.beam;

import dev.landfall.beam.internal.keys.ElementFields;
import dev.landfall.beam.internal.keys.KeyByIndex;
import dev.landfall.internal.embedding.NativeGrouping;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.values.PCollection;
import org.apache.storm.grouping.CustomStreamGrouping;

/**
 * Storm's groupings for a {@link PCollection}. Each keys an element by the index of the task that
 * would get it in Storm, among {@code tasks} tasks.
 *
 * <p>Shuffle, partial key and custom groupings keep state for each sender. Here a sender is one
 * instance of a {@code DoFn}, and the runner decides which elements that sees. Field names are
 * those of the input's schema. Wrong use throws {@link IllegalArgumentException}.
 */
public final class StormGroupings {
  private StormGroupings() {}

  /** Picks each task in turn. */
  public static <T> GroupToTasks<T> shuffle(int tasks) {
    return blind("shuffle", tasks, NativeGrouping::shuffle);
  }

  /** Is a {@link #shuffle}, as a {@link PCollection} has no workers. */
  public static <T> GroupToTasks<T> localOrShuffle(int tasks) {
    return blind("localOrShuffle", tasks, NativeGrouping::shuffle);
  }

  /** Picks a task at random. */
  public static <T> GroupToTasks<T> none(int tasks) {
    return blind("none", tasks, NativeGrouping::none);
  }

  /** Makes a copy for every task. */
  public static <T> GroupToTasks<T> all(int tasks) {
    return blind("all", tasks, NativeGrouping::all);
  }

  /** Picks task 0. It is also Trident's {@code global}. */
  public static <T> GroupToTasks<T> global() {
    return blind("global", 1, NativeGrouping::global);
  }

  /**
   * Picks by Storm's hash of the named fields, which must be of primitive types or arrays of those.
   */
  public static <T> GroupToTasks<T> fields(int tasks, String... fields) {
    List<String> key = NativeGrouping.checkKey(fields);
    return new GroupToTasks<>(
        "fields", tasks, key, input -> byHash(tasks, ElementFields.ofKey(input, key)));
  }

  /** Picks by Storm's hash of one value, whose {@code hashCode} must be the same in every JVM. */
  public static <T> GroupToTasks<T> fields(int tasks, SerializableFunction<T, ?> key) {
    return new GroupToTasks<>(
        "fields", tasks, List.of(), input -> byHash(tasks, ElementFields.ofKey(key)));
  }

  /** Picks the task with the given index. One out of range fails the bundle. */
  public static <T> GroupToTasks<T> direct(int tasks, SerializableFunction<T, Integer> index) {
    return new GroupToTasks<>("direct", tasks, List.of(), input -> KeyByIndex.direct(tasks, index));
  }

  /** Picks the one of the key's two tasks that the sender has used less. */
  public static <T> GroupToTasks<T> partialKey(int tasks, String... fields) {
    List<String> key = NativeGrouping.checkKey(fields);
    return new GroupToTasks<>(
        "partialKey", tasks, key, input -> byPartialKey(tasks, ElementFields.ofKey(input, key)));
  }

  /** As {@link #partialKey(int, String...)}, by one value. */
  public static <T> GroupToTasks<T> partialKey(int tasks, SerializableFunction<T, ?> key) {
    return new GroupToTasks<>(
        "partialKey", tasks, List.of(), input -> byPartialKey(tasks, ElementFields.ofKey(key)));
  }

  /**
   * Makes a copy for each task that {@code grouping} chooses: none, one or several. It is prepared
   * with the target tasks 1 to {@code tasks}, and sees the schema's fields, or without a schema the
   * element.
   */
  public static <T> GroupToTasks<T> custom(int tasks, CustomStreamGrouping grouping) {
    return new GroupToTasks<>(
        "custom",
        tasks,
        List.of(),
        input -> {
          ElementFields<T> view = ElementFields.ofAll(input);
          return KeyByIndex.of(NativeGrouping.custom(grouping, view.fields(), tasks), view);
        });
  }

  /** Trident's name for {@link #fields(int, String...)}. */
  public static <T> GroupToTasks<T> partitionBy(int tasks, String... fields) {
    return fields(tasks, fields);
  }

  /** Trident's name for {@link #all}. */
  public static <T> GroupToTasks<T> broadcast(int tasks) {
    return all(tasks);
  }

  /** Picks the partition that Trident gives the batch with that transaction id. */
  public static <T> GroupToTasks<T> batchGlobal(int tasks, SerializableFunction<T, Long> batch) {
    return new GroupToTasks<>(
        "batchGlobal",
        tasks,
        List.of(),
        input ->
            KeyByIndex.of(
                NativeGrouping.batchGlobal(tasks), ElementFields.<T>ofNothing().inBatch(batch)));
  }

  /**
   * As {@link #custom}, for a grouping written for Trident: it sees a {@code TransactionAttempt} as
   * value 0, with the transaction id that {@code batch} gives, and then the element's fields.
   */
  public static <T> GroupToTasks<T> partition(
      int tasks, SerializableFunction<T, Long> batch, CustomStreamGrouping grouping) {
    return new GroupToTasks<>(
        "partition",
        tasks,
        List.of(),
        input -> {
          ElementFields<T> view = ElementFields.ofAll(input).inBatch(batch);
          return KeyByIndex.of(NativeGrouping.trident(grouping, view.fields(), tasks), view);
        });
  }

  private static <T> GroupToTasks<T> blind(
      String name, int tasks, IntFunction<NativeGrouping> spread) {
    return new GroupToTasks<>(
        name,
        tasks,
        List.of(),
        input -> KeyByIndex.of(spread.apply(tasks), ElementFields.ofNothing()));
  }

  private static <T> KeyByIndex<T> byHash(int tasks, ElementFields<T> key) {
    return KeyByIndex.of(NativeGrouping.byFields(key.fields(), tasks), key);
  }

  private static <T> KeyByIndex<T> byPartialKey(int tasks, ElementFields<T> key) {
    return KeyByIndex.of(NativeGrouping.partialKey(key.fields(), tasks), key);
  }
}
