package dev.landfall.internal.supervisor;

import dev.landfall.internal.health.FailureHistory;
import dev.landfall.internal.health.WorkerHealth;
import dev.landfall.internal.link.ControlMessage;
import dev.landfall.internal.metrics.Incidents;
import dev.landfall.internal.worker.WorkerAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What one worker's processes have told of their health, summed over all of them. Thread safe. */
final class WorkerRecord {
  /** A frozen process must not pass for a healthy one. */
  private static final Duration HEARTBEAT_LIFE = Duration.ofSeconds(5);

  private final FailureHistory failures = new FailureHistory();
  private @Nullable WorkerProcess process;
  private long startNanos;
  private Incidents ofEarlierProcesses = Incidents.NONE;
  private Incidents ofProcess = Incidents.NONE;
  private ControlMessage.@Nullable Heartbeat latest;
  private long latestNanos;
  private long deaths;
  private boolean hasStarted;

  synchronized void note(WorkerProcess from, ControlMessage.Heartbeat heartbeat) {
    note(from, heartbeat.stats().incidents());
    latest = heartbeat;
    latestNanos = System.nanoTime();
    hasStarted |= heartbeat.isReady();
  }

  synchronized void note(WorkerProcess from, Incidents incidents) {
    if (!from.equals(process)) {
      process = from;
      startNanos = System.nanoTime();
      ofEarlierProcesses = incidents();
      ofProcess = Incidents.NONE;
      latest = null;
    }
    failures.add(incidents.allRecreations() - ofProcess.allRecreations());
    ofProcess = incidents;
  }

  synchronized void noteDeaths(long total) {
    failures.add(total - deaths);
    deaths = Math.max(deaths, total);
  }

  synchronized Incidents incidents() {
    return ofEarlierProcesses.plus(ofProcess);
  }

  /** {@code isLinked} says whether the worker may take input. */
  synchronized WorkerHealth health(
      int index, WorkerAddress address, @Nullable WorkerProcess serving, boolean isLinked) {
    Optional<ControlMessage.Heartbeat> fresh =
        Optional.ofNullable(latest)
            .filter(
                unused ->
                    serving != null
                        && serving.equals(process)
                        && System.nanoTime() - latestNanos < HEARTBEAT_LIFE.toNanos());
    return new WorkerHealth(
        index,
        address,
        fresh.isPresent(),
        isLinked && fresh.filter(ControlMessage.Heartbeat::isReady).isPresent(),
        hasStarted,
        failures.isCrashing(),
        fresh.filter(ControlMessage.Heartbeat::isDrained).isPresent(),
        fresh.isEmpty() ? 0 : (int) TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startNanos),
        deaths,
        fresh.map(ControlMessage.Heartbeat::activity).orElse(List.of()));
  }
}
