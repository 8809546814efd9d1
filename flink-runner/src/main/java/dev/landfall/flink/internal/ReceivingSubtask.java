package dev.landfall.flink.internal;

import dev.landfall.internal.link.LinkId;
import dev.landfall.internal.plan.Component;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.supervisor.Supervisor;
import dev.landfall.internal.transport.BatchRecord;
import java.util.List;
import org.apache.flink.api.java.functions.KeySelector;
import org.jspecify.annotations.Nullable;

/** Finds the subtask that serves a batch record's receiving task. */
sealed interface ReceivingSubtask extends KeySelector<BatchRecord, Integer> {
  @Override
  Integer getKey(BatchRecord record);

  /** In the engine's JVM each executor has the subtask of its own index. */
  record OfExecutor(int firstTask, List<Integer> subtasks) implements ReceivingSubtask {
    OfExecutor(Component receiver) {
      this(
          receiver.tasks().get(0),
          receiver.executors().stream()
              .flatMap(executor -> executor.tasks().stream().map(task -> executor.index()))
              .toList());
    }

    @Override
    public Integer getKey(BatchRecord record) {
      return subtasks.get(record.task() - firstTask);
    }
  }

  /**
   * On a cluster it is a subtask in the TaskManager of the task's worker, which the supervisor
   * knows.
   */
  final class OfWorker implements ReceivingSubtask {
    private static final long serialVersionUID = 1L;

    private final PackedPlan packed;
    private final LinkId input;
    private transient @Nullable Supervisor supervisor;

    OfWorker(PackedPlan packed, LinkId input) {
      this.packed = packed;
      this.input = input;
    }

    @Override
    public Integer getKey(BatchRecord record) {
      if (supervisor == null) {
        supervisor = Supervisor.of(packed);
      }
      return supervisor.subtaskOf(input, record.task());
    }
  }
}
