package dev.landfall.flink.internal.keys;

import dev.landfall.flink.internal.flinkapi.FlinkInternals;
import dev.landfall.internal.embedding.NativeGrouping;
import dev.landfall.internal.routing.KeyHash;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Gives a key a hash that Flink sends to the subtask which Storm would choose.
 *
 * <p>Keyed state in savepoints is found by this hash, so it must never change.
 */
public record KeyPlacement(int tasks, int maxParallelism) implements Serializable {
  private static final int GOLDEN_RATIO = 0x9E3779B9;

  public static KeyPlacement of(int tasks, StreamExecutionEnvironment env) {
    NativeGrouping.checkTasks(tasks);
    int max =
        env.getMaxParallelism() > 0
            ? env.getMaxParallelism()
            : FlinkInternals.defaultMaxParallelism(tasks);
    if (max < tasks) {
      throw new IllegalArgumentException(
          "The job's max parallelism is %d, which is too low for %d tasks. Raise it."
              .formatted(max, tasks));
    }
    return new KeyPlacement(tasks, max);
  }

  /**
   * The search starts from the values' own hash, so that keys spread over a subtask's key groups.
   */
  public PlacedKey keyOf(List<Object> values) {
    int subtask = KeyHash.index(values, tasks);
    int hash = Arrays.deepHashCode(values.toArray()) * GOLDEN_RATIO;
    while (FlinkInternals.subtaskOfHash(hash, tasks, maxParallelism) != subtask) {
      hash++;
    }
    return new PlacedKey(values, hash);
  }

  /**
   * Throws unless the operator behind the grouping has the subtasks that the hashes are made for.
   */
  public void checkParallelism(int actual) {
    if (actual != tasks) {
      throw new IllegalStateException(
          "A grouping was made for %d tasks, but the operator behind it has a parallelism of %d. Call setParallelism(%1$d) on that operator."
              .formatted(tasks, actual));
    }
  }

  public void checkMaxParallelism(int actual) {
    if (actual != maxParallelism) {
      throw new IllegalStateException(
          "A fields grouping was made for a max parallelism of %d, but the operator behind it has %d. Set it on the environment before you apply the grouping, and on no operator."
              .formatted(maxParallelism, actual));
    }
  }
}
