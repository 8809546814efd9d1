package dev.landfall.cluster.internal.control;

import dev.landfall.internal.health.FailureHistory;
import dev.landfall.internal.health.Health;
import dev.landfall.internal.health.WorkerHealth;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.storm.utils.Time;

/** The health of a job's workers, as its slots have last reported it. Not thread safe. */
final class WorkerReports {
  /** A TaskManager that has frozen must not pass for one with healthy workers. */
  private static final Duration LIFE = Duration.ofSeconds(10);

  private record Report(List<WorkerHealth> workers, long atMillis) {}

  /**
   * A worker whose process is younger than before, though it has not died under its supervisor, has
   * lost its TaskManager.
   */
  private static final class Moves {
    /** The reports of two slots may overtake each other. */
    private static final int SECONDS_OF_DOUBT = 2;

    final FailureHistory failures = new FailureHistory();
    long earlierRestarts;
    private long restarts;
    private int uptimeSeconds;

    void note(WorkerHealth now) {
      if (now.restarts() <= restarts && now.uptimeSeconds() + SECONDS_OF_DOUBT < uptimeSeconds) {
        earlierRestarts += restarts - now.restarts() + 1;
        failures.add(1);
      }
      restarts = now.restarts();
      uptimeSeconds = now.uptimeSeconds();
    }
  }

  private final Map<Integer, Moves> moves = new HashMap<>();
  private final int workerCount;
  private final Map<Integer, Report> bySlot = new HashMap<>();
  private final Set<Integer> started = new HashSet<>();

  WorkerReports(int workerCount) {
    this.workerCount = workerCount;
  }

  void absorb(int slot, List<WorkerHealth> workers) {
    bySlot.put(slot, new Report(workers, Time.currentTimeMillis()));
    workers.stream()
        .filter(WorkerHealth::isRunning)
        .forEach(worker -> movesOf(worker).note(worker));
    workers.stream()
        .filter(WorkerHealth::hasStarted)
        .forEach(worker -> started.add(worker.index()));
  }

  void forget(int slot) {
    bySlot.remove(slot);
  }

  /** Returns them by index. Each slot of a TaskManager reports all workers there. */
  List<WorkerHealth> fresh() {
    Map<Integer, WorkerHealth> byIndex = new TreeMap<>();
    bySlot.values().stream()
        .filter(report -> Time.deltaMs(report.atMillis()) <= LIFE.toMillis())
        .sorted(Comparator.comparingLong(Report::atMillis))
        .forEach(report -> report.workers().forEach(worker -> byIndex.put(worker.index(), worker)));
    return byIndex.values().stream()
        .map(
            worker ->
                worker.after(
                    movesOf(worker).earlierRestarts, movesOf(worker).failures.isCrashing()))
        .toList();
  }

  Health health() {
    return Health.of(
        workerCount, bySlot.size() >= workerCount, started.size() == workerCount, fresh());
  }

  private Moves movesOf(WorkerHealth worker) {
    return moves.computeIfAbsent(worker.index(), unused -> new Moves());
  }
}
