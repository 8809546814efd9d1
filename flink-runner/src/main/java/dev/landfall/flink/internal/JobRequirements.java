package dev.landfall.flink.internal;

import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.SchedulerExecutionMode;

/**
 * What a topology needs of its Flink job. Each requirement is checked when the job is built, as far
 * as it is known then, and again by the operators. The checks throw {@link
 * IllegalArgumentException} for a setting and {@link IllegalStateException} at run time.
 */
public final class JobRequirements {
  private JobRequirements() {}

  /** Refuses the settings whose purpose is to change a job's parallelism. */
  public static void requireNoRescaling(ReadableConfig settings) {
    objectionToRescaling(settings)
        .ifPresent(
            message -> {
              throw new IllegalArgumentException(message);
            });
  }

  public static boolean mayRescale(ReadableConfig settings) {
    return objectionToRescaling(settings).isPresent();
  }

  private static Optional<String> objectionToRescaling(ReadableConfig settings) {
    Map<String, String> all = settings.toMap();
    if (settings.get(JobManagerOptions.SCHEDULER_MODE) == SchedulerExecutionMode.REACTIVE) {
      return Optional.of(
          "Flink's reactive mode changes a job's parallelism, but a topology's tasks are fixed to their subtasks. Remove scheduler-mode from Flink's settings.");
    }
    if (Boolean.parseBoolean(all.get("job.autoscaler.enabled"))
        && Boolean.parseBoolean(all.getOrDefault("job.autoscaler.scaling.enabled", "true"))) {
      return Optional.of(
          "Flink's autoscaler changes a job's parallelism, but a topology's tasks are fixed to their subtasks. Set job.autoscaler.scaling.enabled to false.");
    }
    return Optional.empty();
  }

  /**
   * An unaligned checkpoint would hold batches, which mean nothing to the tasks after a restart.
   */
  public static void requireAlignedCheckpoints(ReadableConfig settings) {
    if (settings.get(CheckpointingOptions.ENABLE_UNALIGNED)
        && settings.getOptional(CheckpointingOptions.CHECKPOINTING_INTERVAL).isPresent()) {
      throw new IllegalArgumentException(
          "A topology cannot be restored from an unaligned checkpoint. Set %s to false."
              .formatted(CheckpointingOptions.ENABLE_UNALIGNED.key()));
    }
  }

  /** Fails a subtask before it takes a record, if Flink has changed its operator's parallelism. */
  public static void requireParallelism(TaskInfo subtask, String operator, int planned) {
    if (subtask.getNumberOfParallelSubtasks() != planned) {
      throw new IllegalStateException(
          "Flink runs \"%s\" with %d subtasks, but the topology was planned for %d. Give the job all its slots, and do not rescale it."
              .formatted(operator, subtask.getNumberOfParallelSubtasks(), planned));
    }
  }
}
