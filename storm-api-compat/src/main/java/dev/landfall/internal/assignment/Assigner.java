package dev.landfall.internal.assignment;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.link.LinkId;
import dev.landfall.internal.link.WorkerState;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes the {@link Assignment} from the reports that come from a job's slots. A worker stays where
 * it runs, also when the master itself is new. Not thread safe.
 *
 * <p>Routes come only after a second round of reports. Flink restarts connected subtasks once all
 * of them have ended, so no report of that round can name a subtask of an earlier attempt.
 */
public final class Assigner {
  private record Supervisor(long revision, int slots) {}

  private final int workers;
  private final Set<LinkId> links;
  private final LongSupplier millis;
  private final Map<Integer, String> supervisorBySlot = new HashMap<>();
  private final Map<String, SupervisorReport> reports = new TreeMap<>();
  private Map<String, Supervisor> assignedFor = Map.of();
  private long epoch;
  private List<Assignment.Owner> owners = List.of();

  /** Epochs follow the clock, so that a new master's are above those that it has not heard of. */
  public Assigner(int workers, Set<LinkId> links, LongSupplier millis) {
    this.workers = workers;
    this.links = links;
    this.millis = millis;
  }

  /** {@code slot} is the index of the control operator's subtask that has brought the report. */
  public void absorb(int slot, SupervisorReport report) {
    supervisorBySlot.put(slot, report.id());
    reports.merge(
        report.id(), report, (known, next) -> next.sequence() > known.sequence() ? next : known);
    if (report.epoch() > epoch) {
      epoch = report.epoch();
      owners = report.owners();
      assignedFor = Map.of();
    }
  }

  public void forget(int slot) {
    supervisorBySlot.remove(slot);
    reports.keySet().retainAll(supervisorBySlot.values());
  }

  /** Is empty until all slots have reported. */
  public Optional<Assignment> current() {
    if (supervisorBySlot.size() < workers) {
      return Optional.empty();
    }
    Map<String, Supervisor> supervisors = new TreeMap<>();
    Map<String, Long> revisions = new HashMap<>();
    reports.forEach(
        (id, report) -> {
          supervisors.put(
              id,
              new Supervisor(
                  report.revision(), Collections.frequency(supervisorBySlot.values(), id)));
          revisions.put(id, report.revision());
        });
    if (!supervisors.equals(assignedFor)) {
      assignedFor = supervisors;
      epoch = Math.max(epoch + 1, millis.getAsLong());
      owners = deal();
    }
    return Optional.of(new Assignment(epoch, owners, revisions, routes()));
  }

  private List<Assignment.Owner> deal() {
    List<String> freeSlots = new ArrayList<>(supervisorBySlot.values());
    Map<Integer, Assignment.Owner> kept = new HashMap<>();
    for (int worker = 0; worker < owners.size(); worker++) {
      if (freeSlots.remove(owners.get(worker).supervisor())) {
        kept.put(worker, owners.get(worker));
      }
    }
    Iterator<String> free = freeSlots.iterator();
    return IntStream.range(0, workers)
        .mapToObj(
            worker ->
                kept.computeIfAbsent(worker, unused -> new Assignment.Owner(free.next(), epoch)))
        .toList();
  }

  /** Within a JVM any subtask can reach any worker, so they pair in the order of their indexes. */
  private Assignment.@Nullable Routes routes() {
    Map<LinkId, List<Integer>> subtasks = new HashMap<>();
    Map<String, Long> generation = new HashMap<>();
    List<WorkerState> states = new ArrayList<>();
    Map<String, Integer> paired = new HashMap<>();
    for (int worker = 0; worker < workers; worker++) {
      String id = owners.get(worker).supervisor();
      SupervisorReport report = requireNonNull(reports.get(id));
      WorkerState state = report.workers().get(worker);
      if (report.epoch() != epoch || state == null) {
        return null;
      }
      int position = paired.merge(id, 1, Integer::sum) - 1;
      for (LinkId link : links) {
        List<Integer> present = report.subtasks().getOrDefault(link, List.of());
        if (present.size() != requireNonNull(assignedFor.get(id)).slots()) {
          return null;
        }
        subtasks.computeIfAbsent(link, unused -> new ArrayList<>()).add(present.get(position));
      }
      generation.put(id, report.generation());
      states.add(state);
    }
    return new Assignment.Routes(subtasks, generation, states);
  }
}
