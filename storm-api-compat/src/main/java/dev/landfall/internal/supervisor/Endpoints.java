package dev.landfall.internal.supervisor;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.assignment.Assignment;
import dev.landfall.internal.link.LinkId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The endpoints of a job's subtasks in one TaskManager, and the worker that each serves. Not thread
 * safe.
 */
final class Endpoints {
  private static final int UNPAIRED = -1;

  private final Map<Endpoint, Integer> workers = new HashMap<>();
  private long generation;

  /** Rises whenever an endpoint comes or goes, and batch records may have been lost with it. */
  long generation() {
    return generation;
  }

  /** It takes the place of any earlier one of its link and subtask. */
  void add(Endpoint endpoint) {
    drop(earlier -> earlier.id.equals(endpoint.id) && earlier.subtask == endpoint.subtask);
    workers.put(endpoint, UNPAIRED);
    generation++;
  }

  /** Returns whether there were any. */
  boolean dropClosed() {
    return drop(Endpoint::isClosed);
  }

  Map<LinkId, List<Integer>> subtasks() {
    Map<LinkId, List<Integer>> subtasks = new HashMap<>();
    workers
        .keySet()
        .forEach(
            each ->
                subtasks.computeIfAbsent(each.id, unused -> new ArrayList<>()).add(each.subtask));
    subtasks.values().forEach(Collections::sort);
    return subtasks;
  }

  void pair(Assignment.Routes routes, Set<Integer> workersHere) {
    workers.replaceAll(
        (endpoint, earlier) ->
            workersHere.stream()
                .filter(
                    worker ->
                        requireNonNull(routes.subtasks().get(endpoint.id)).get(worker)
                            == endpoint.subtask)
                .findFirst()
                .orElse(UNPAIRED));
  }

  /** Takes the processes that are serving now, by worker. */
  void pointAt(Map<Integer, WorkerProcess> serving) {
    workers.forEach((endpoint, worker) -> endpoint.pointAt(serving.get(worker), worker));
  }

  long connectedTo(int worker) {
    return workers.entrySet().stream()
        .filter(each -> each.getValue() == worker && each.getKey().isConnected())
        .count();
  }

  private boolean drop(Predicate<Endpoint> test) {
    List<Endpoint> dropped = workers.keySet().stream().filter(test).toList();
    for (Endpoint endpoint : dropped) {
      workers.remove(endpoint);
      endpoint.pointAt(null, UNPAIRED);
      generation++;
    }
    return !dropped.isEmpty();
  }
}
