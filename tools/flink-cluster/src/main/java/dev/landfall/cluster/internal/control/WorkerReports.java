package dev.landfall.cluster.internal.control;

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

  private final int workerCount;
  private final Map<Integer, Report> bySlot = new HashMap<>();
  private final Set<Integer> started = new HashSet<>();

  WorkerReports(int workerCount) {
    this.workerCount = workerCount;
  }

  void absorb(int slot, List<WorkerHealth> workers) {
    bySlot.put(slot, new Report(workers, Time.currentTimeMillis()));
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
    return List.copyOf(byIndex.values());
  }

  Health health() {
    return Health.of(
        workerCount, bySlot.size() >= workerCount, started.size() == workerCount, fresh());
  }
}
