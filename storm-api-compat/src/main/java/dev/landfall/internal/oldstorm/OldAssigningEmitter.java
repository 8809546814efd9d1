package dev.landfall.internal.oldstorm;

import java.util.List;
import org.apache.storm.trident.spout.IOpaquePartitionedTridentSpout;
import org.apache.storm.trident.spout.ISpoutPartition;
import org.jspecify.annotations.Nullable;

/**
 * Is added to an opaque emitter of Storm 1 that picks its partitions from the coordinator's data.
 */
public interface OldAssigningEmitter
    extends IOpaquePartitionedTridentSpout.Emitter<Object, ISpoutPartition, Object> {
  /**
   * Storm 2 shows that data only to {@code getOrderedPartitions}, just before and on the same
   * thread.
   */
  ThreadLocal<@Nullable Object> COORDINATOR_DATA = new ThreadLocal<>();

  /** Is called at the start of the emitter's {@code getOrderedPartitions}. */
  static void remember(Object coordinatorData) {
    COORDINATOR_DATA.set(coordinatorData);
  }

  List<ISpoutPartition> getPartitionsForTask(int task, int tasks, @Nullable Object coordinatorData);

  @Override
  default List<ISpoutPartition> getPartitionsForTask(
      int task, int tasks, List<ISpoutPartition> sorted) {
    return getPartitionsForTask(task, tasks, COORDINATOR_DATA.get());
  }
}
