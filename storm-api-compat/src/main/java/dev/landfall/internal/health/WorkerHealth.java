package dev.landfall.internal.health;

import dev.landfall.internal.worker.WorkerAddress;
import java.io.Serializable;
import java.util.List;

/**
 * What a supervisor knows of one of its workers.
 *
 * @param isRunning whether it has a process
 * @param isReady whether its tasks are open and may take input
 * @param hasStarted whether they have been open at some time
 * @param isDrained whether it is deactivated, and has neither a tuple nor a pending tree left
 * @param tasks is empty unless the process has told of them lately
 */
public record WorkerHealth(
    int index,
    WorkerAddress address,
    boolean isRunning,
    boolean isReady,
    boolean hasStarted,
    boolean isCrashing,
    boolean isDrained,
    int uptimeSeconds,
    long restarts,
    List<TaskActivity> tasks)
    implements Serializable {
  /**
   * Adds what the worker has been through on other TaskManagers, which its supervisor cannot know.
   */
  public WorkerHealth after(long earlierRestarts, boolean keepsMoving) {
    return new WorkerHealth(
        index,
        address,
        isRunning,
        isReady,
        hasStarted,
        isCrashing || keepsMoving,
        isDrained,
        uptimeSeconds,
        restarts + earlierRestarts,
        tasks);
  }
}
