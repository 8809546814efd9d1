package dev.landfall.dist;

import static dev.landfall.dist.Faults.awaitRecovery;
import static org.awaitility.Awaitility.await;

import dev.landfall.testflink.internal.Daemon;
import dev.landfall.testflink.internal.Signal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntSupplier;

/**
 * Causes the faults of one seed, each once the flow has resumed after the last, and checks that
 * each fault replaces only the workers that it has hit.
 */
final class SoakRun {
  private final TestCluster cluster;
  private final List<SoakTopology> topologies;
  private final IntSupplier produced;
  private final Random random;

  /** For each fault, the milliseconds from a kill, or from the end of a pause, to the flow. */
  private final Map<SoakFault, List<Long>> recoveries = new EnumMap<>(SoakFault.class);

  SoakRun(TestCluster cluster, List<SoakTopology> topologies, IntSupplier produced, long seed) {
    this.cluster = cluster;
    this.topologies = topologies;
    this.produced = produced;
    random = new Random(seed);
  }

  void run() throws Exception {
    for (SoakFault fault : SoakFault.schedule(random)) {
      cause(fault);
    }
    recoveries.forEach((fault, times) -> print(fault.name(), times));
    print("all", recoveries.values().stream().flatMap(List::stream).toList());
  }

  private void cause(SoakFault fault) throws Exception {
    Map<WorkerProcess, CountingTopology> workers = new LinkedHashMap<>();
    Map<WorkerProcess, CountingTopology> victims = new LinkedHashMap<>();
    for (SoakTopology topology : topologies) {
      List<WorkerProcess> own = topology.counting().workers();
      own.forEach(worker -> workers.put(worker, topology.counting()));
      victims.put(own.get(random.nextInt(own.size())), topology.counting());
    }
    int index = cluster.indexOfTaskManager(List.copyOf(victims.keySet()).get(random.nextInt(2)));
    Daemon taskManager = cluster.processes.taskManagers().get(index);

    if (fault.isOfWorker()) {
      fault.hit(victims);
    } else {
      victims.putAll(workers);
      victims.keySet().removeIf(worker -> !worker.isOn(taskManager));
      if (fault.endsWorkers()) {
        awaitSpareSlots();
      }
      fault.hit(taskManager, cluster.processes.jobManager());
    }
    if (!fault.endsWorkers()) {
      victims.clear();
    }
    List<Long> times = awaitFlow(fault, victims);

    System.out.printf(
        "Soak: %s, which ended %s: %s ms%n",
        fault, victims.keySet().stream().map(WorkerProcess::pid).toList(), times);
    recoveries
        .computeIfAbsent(fault, unused -> new ArrayList<>())
        .addAll(fault.isOfWorker() ? times : times.subList(times.size() - 1, times.size()));
    if (fault == SoakFault.TASK_MANAGER_KILL) {
      cluster.processes.startTaskManagerInPlaceOf(index);
    } else if (fault == SoakFault.TASK_MANAGER_FREEZE) {
      taskManager.signal(Signal.CONT);
    }
    for (var worker : workers.entrySet()) {
      if (victims.containsKey(worker.getKey())) {
        await().pollDelay(Duration.ZERO).untilAsserted(worker.getKey()::assertHasEnded);
      } else {
        worker.getValue().assertIsUndisturbed(worker.getKey());
      }
    }
  }

  /** Waits until the TaskManager that was lost last has a successor, or has come back. */
  private void awaitSpareSlots() {
    awaitRecovery("spare slots")
        .pollDelay(Duration.ZERO)
        .until(
            () -> cluster.get("/overview"),
            overview -> overview.contains("\"slots-available\":" + SoakTopology.WORKERS + ","));
  }

  /**
   * Waits until the victims have successors, and all spouts and Trident have got beyond where they
   * were then. Returns the milliseconds that each topology took, in ascending order.
   */
  private List<Long> awaitFlow(SoakFault fault, Map<WorkerProcess, CountingTopology> victims) {
    record Position(long ids, int records) {}
    long start = System.nanoTime();
    Map<SoakTopology, Position> positions = new HashMap<>();
    List<SoakTopology> waiting = new ArrayList<>(topologies);
    List<Long> times = new ArrayList<>();
    awaitRecovery("the flow after " + fault)
        .until(
            () -> {
              for (SoakTopology topology : List.copyOf(waiting)) {
                Position position = positions.get(topology);
                if (position == null) {
                  if (hasReplaced(topology.counting(), victims)) {
                    positions.put(
                        topology, new Position(topology.files().emitted(), produced.getAsInt()));
                  }
                } else if (topology.counting().hasPassed(position.ids())
                    && topology.hasPassed(position.records())) {
                  waiting.remove(topology);
                  times.add(Duration.ofNanos(System.nanoTime() - start).toMillis());
                }
              }
              return waiting.stream().map(topology -> topology.files().folder()).toList();
            },
            List::isEmpty);
    return times;
  }

  private static boolean hasReplaced(
      CountingTopology topology, Map<WorkerProcess, CountingTopology> victims) throws Exception {
    for (var victim : victims.entrySet()) {
      if (victim.getValue().equals(topology) && !topology.hasReplaced(victim.getKey())) {
        return false;
      }
    }
    return true;
  }

  private static void print(String kind, List<Long> times) {
    List<Long> sorted = times.stream().sorted().toList();
    System.out.printf(
        "Soak: %-19s %3d faults; flow resumed after a median of %,6d ms, and at most %,6d ms%n",
        kind, sorted.size(), sorted.get(sorted.size() / 2), sorted.get(sorted.size() - 1));
  }
}
