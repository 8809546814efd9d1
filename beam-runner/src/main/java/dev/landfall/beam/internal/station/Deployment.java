package dev.landfall.beam.internal.station;

import dev.landfall.beam.internal.socket.SocketSettings;
import dev.landfall.internal.executor.Host;
import dev.landfall.internal.executor.Hosts;
import dev.landfall.internal.plan.PackedPlan;
import java.io.Serializable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What each transform holds, to find its run in whichever JVM it lands.
 *
 * @param isInLockstep whether it is the DirectRunner. That passes output on only at the end of a
 *     bundle, and closes readers early or never, so that only functions may keep the run alive
 * @param parallelism the number of Flink subtasks that the tasks' keys were made for, or 0 if any
 *     number will do
 */
public record Deployment(
    PackedPlan plan, SocketSettings sockets, boolean isInLockstep, int parallelism)
    implements Serializable {
  /** Beam does not tell a function the parallelism, but Flink names a subtask's thread by it. */
  private static final Pattern SUBTASK_THREAD = Pattern.compile("(?s).* \\(\\d+/(\\d+)\\)#\\d+");

  /** Returns this JVM's station, which the caller must close once. */
  public Station acquire() {
    requirePlannedParallelism();
    // A restart ends the host by tearing all transforms down. The DirectRunner never restarts.
    Host host = isInLockstep ? Hosts.acquire(plan, 0) : Hosts.acquireUnfailed(plan);
    try {
      return stationOf(host);
    } catch (RuntimeException | Error e) {
      Hosts.release(host);
      throw e;
    }
  }

  /** Returns this JVM's station, which the caller must not close. */
  public Station borrow() {
    return stationOf(Hosts.borrow(plan, 0));
  }

  /** With another number, the tasks of one executor would start it in several JVMs. */
  private void requirePlannedParallelism() {
    Matcher subtask = SUBTASK_THREAD.matcher(Thread.currentThread().getName());
    if (parallelism > 0 && subtask.matches() && Integer.parseInt(subtask.group(1)) != parallelism) {
      throw new IllegalStateException(
          "Flink runs the pipeline with %s subtasks, but the topology was planned for %d. Give the job all its slots, and do not rescale it."
              .formatted(subtask.group(1), parallelism));
    }
  }

  private Station stationOf(Host host) {
    return host.engineState(Station.class, () -> new Station(host, sockets));
  }
}
