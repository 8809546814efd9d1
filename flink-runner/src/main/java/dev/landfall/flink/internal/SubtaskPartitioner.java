package dev.landfall.flink.internal;

import org.apache.flink.api.common.functions.Partitioner;

/** Sends a record to the subtask that its key names. */
final class SubtaskPartitioner implements Partitioner<Integer> {
  private static final long serialVersionUID = 1L;

  @Override
  public int partition(Integer subtask, int subtasks) {
    return subtask;
  }
}
