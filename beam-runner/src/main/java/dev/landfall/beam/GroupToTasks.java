package dev.landfall.beam;

import dev.landfall.beam.internal.keys.KeyByIndex;
import dev.landfall.internal.embedding.NativeGrouping;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Function;
import org.apache.beam.sdk.coders.KvCoder;
import org.apache.beam.sdk.coders.VarIntCoder;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.transforms.ParDo;
import org.apache.beam.sdk.transforms.display.DisplayData;
import org.apache.beam.sdk.values.KV;
import org.apache.beam.sdk.values.PCollection;

/**
 * One of Storm's groupings, from {@link StormGroupings}. It keys each element by the index, from 0,
 * of each task that receives it, and keeps its timestamp, window and coder. Follow it with {@link
 * RunBolt}, {@code GroupByKey} or a stateful {@code DoFn}.
 *
 * @param <T> the type of the elements
 */
public final class GroupToTasks<T> extends PTransform<PCollection<T>, PCollection<KV<Integer, T>>> {
  private static final long serialVersionUID = 1L;

  /** By output, for as long as its pipeline lives. A PCollection itself has no place for it. */
  private static final Map<PCollection<?>, Integer> TASKS =
      Collections.synchronizedMap(new WeakHashMap<>());

  private final String grouping;
  private final int tasks;
  private final List<String> fields;
  private final transient Function<PCollection<T>, KeyByIndex<T>> router;

  GroupToTasks(
      String grouping,
      int tasks,
      List<String> fields,
      Function<PCollection<T>, KeyByIndex<T>> router) {
    super("StormGroupings." + grouping);
    this.grouping = grouping;
    this.tasks = NativeGrouping.checkTasks(tasks);
    this.fields = fields;
    this.router = router;
  }

  @Override
  public PCollection<KV<Integer, T>> expand(PCollection<T> input) {
    PCollection<KV<Integer, T>> output =
        input
            .apply("Key by task", ParDo.of(router.apply(input)))
            .setCoder(KvCoder.of(VarIntCoder.of(), input.getCoder()));
    if (!grouping.equals("global")) {
      TASKS.put(output, tasks);
    }
    return output;
  }

  /** Throws if {@code input} comes straight from a grouping over another number of tasks. */
  static void checkTasks(PCollection<?> input, String bolt, int tasks) {
    int grouped = TASKS.getOrDefault(input, tasks);
    if (grouped != tasks) {
      throw new IllegalArgumentException(
          "Bolt \"%s\" has %d tasks, but its input is grouped over %d. Give both the same number."
              .formatted(bolt, tasks, grouped));
    }
  }

  @Override
  public void populateDisplayData(DisplayData.Builder display) {
    display
        .add(DisplayData.item("grouping", grouping))
        .add(DisplayData.item("tasks", tasks))
        .addIfNotDefault(DisplayData.item("fields", String.join(", ", fields)), "");
  }
}
