package dev.landfall.flink.internal;

import dev.landfall.internal.plan.Component;
import dev.landfall.internal.plan.ExecutorSpec;
import dev.landfall.internal.transport.BatchRecord;
import java.util.function.ToIntFunction;
import org.apache.flink.api.java.functions.KeySelector;

/**
 * Looks up a number for a batch record's receiving task: its subtask, or a key that leads there.
 */
final class ReceiverKeySelector implements KeySelector<BatchRecord, Integer> {
  private static final long serialVersionUID = 1L;

  private final int firstTask;
  private final int[] numbers;

  private ReceiverKeySelector(int firstTask, int[] numbers) {
    this.firstTask = firstTask;
    this.numbers = numbers;
  }

  static ReceiverKeySelector of(Component receiver, ToIntFunction<ExecutorSpec> number) {
    return new ReceiverKeySelector(
        receiver.tasks().get(0),
        receiver.executors().stream()
            .flatMapToInt(
                executor -> executor.tasks().stream().mapToInt(task -> number.applyAsInt(executor)))
            .toArray());
  }

  @Override
  public Integer getKey(BatchRecord record) {
    return numbers[record.task() - firstTask];
  }
}
