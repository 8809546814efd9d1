package dev.landfall.beam.internal.runtime;

import dev.landfall.beam.internal.socket.SocketSettings;
import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.runtime.RuntimeRegistry;
import dev.landfall.internal.runtime.TopologyRuntime;
import java.io.Serializable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What each transform holds, to find its run in whichever JVM it lands.
 *
 * @param isDirectRunner whether it is the DirectRunner. That passes output on only at the end of a
 *     bundle, and closes readers early or never, so that only functions may keep the run alive
 * @param parallelism the number of Flink subtasks that the tasks' keys were made for, or 0 if any
 *     number will do
 */
public record Deployment(
    PackedPlan plan, SocketSettings sockets, boolean isDirectRunner, int parallelism)
    implements Serializable {
  /** Beam does not tell a function the parallelism, but Flink names a subtask's thread by it. */
  private static final Pattern SUBTASK_THREAD = Pattern.compile("(?s).* \\(\\d+/(\\d+)\\)#\\d+");

  /** Returns this JVM's runtime, which the caller must close once. */
  public BeamRuntime acquire() {
    requirePlannedParallelism();
    // A restart ends the runtime by tearing all transforms down. The DirectRunner never restarts.
    TopologyRuntime runtime =
        isDirectRunner ? RuntimeRegistry.acquire(plan, 0) : RuntimeRegistry.acquireUnfailed(plan);
    try {
      return beamRuntimeOf(runtime);
    } catch (RuntimeException | Error e) {
      RuntimeRegistry.release(runtime);
      throw e;
    }
  }

  /** Returns this JVM's runtime, which the caller must not close. */
  public BeamRuntime borrow() {
    return beamRuntimeOf(RuntimeRegistry.borrow(plan, 0));
  }

  /**
   * With another parallelism, the tasks of one executor could land in several JVMs, and each would
   * start that executor.
   */
  private void requirePlannedParallelism() {
    Matcher subtask = SUBTASK_THREAD.matcher(Thread.currentThread().getName());
    if (parallelism > 0 && subtask.matches() && Integer.parseInt(subtask.group(1)) != parallelism) {
      throw new IllegalStateException(
          "Flink runs the pipeline with %s subtasks, but the topology was planned for %d. Give the job all its slots, and do not rescale it."
              .formatted(subtask.group(1), parallelism));
    }
  }

  private BeamRuntime beamRuntimeOf(TopologyRuntime runtime) {
    return runtime.engineState().get(BeamRuntime.class, () -> new BeamRuntime(runtime, sockets));
  }
}
