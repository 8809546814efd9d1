package dev.landfall.internal.assignment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.internal.link.LinkId;
import dev.landfall.internal.link.WorkerState;
import dev.landfall.internal.worker.WorkerAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AssignerTest {
  private static final LinkId LINK = LinkId.into("bolt");

  private long now = 100;
  private Assigner assigner = newAssigner(2);

  @Test
  void nothingIsAssignedUntilEachSlotHasReported() {
    assigner.absorb(0, new FakeSupervisor("a", 0).report());

    assertThat(assigner.current()).isEmpty();
  }

  @Test
  void routesWaitUntilEachSupervisorHasSeenTheEpoch() {
    FakeSupervisor a = new FakeSupervisor("a", 0);
    FakeSupervisor b = new FakeSupervisor("b", 1);
    round(a, b);
    assigner.absorb(0, a.report());
    assertThat(assigner.current().orElseThrow().routes()).isNull();

    assigner.absorb(1, b.report());

    assertThat(assigner.current().orElseThrow().routes().subtasks())
        .containsEntry(LINK, List.of(0, 1));
  }

  @Test
  void routesWaitForASubtaskThatIsMissing() {
    assertThat(settle(new FakeSupervisor("a", 0), new FakeSupervisor("b")).routes()).isNull();
  }

  @Test
  void aSurvivorKeepsItsWorkerThoughItGetsAnotherSubtask() {
    FakeSupervisor survivor = new FakeSupervisor("b", 1);
    Assignment before = settle(new FakeSupervisor("a", 0), survivor);
    assigner.forget(0);
    assigner.forget(1);
    survivor.restartWith(0);

    Assignment after = settle(survivor, new FakeSupervisor("c", 1));

    assertThat(after.owners().get(1)).isEqualTo(before.owners().get(1));
    assertThat(after.owners().get(0).supervisor()).isEqualTo("c");
    assertThat(after.routes().subtasks()).containsEntry(LINK, List.of(1, 0));
    assertThat(after.routes().generation()).isNotEqualTo(before.routes().generation());
  }

  @Test
  void aNewMasterLeavesTheWorkersWhereTheyAreEvenIfItsClockIsBehind() {
    FakeSupervisor a = new FakeSupervisor("a", 0);
    FakeSupervisor b = new FakeSupervisor("b", 1);
    Assignment before = settle(a, b);
    now = 0;
    assigner = newAssigner(2);

    Assignment after = settle(b, a);

    assertThat(after.owners()).isEqualTo(before.owners());
    assertThat(after.epoch()).isGreaterThan(before.epoch());
  }

  @Test
  void aWorkerThatHasRunElsewhereMeanwhileStartsAnew() {
    FakeSupervisor a = new FakeSupervisor("a", 0);
    FakeSupervisor b = new FakeSupervisor("b", 1);
    Assignment first = settle(a, b);
    assigner.forget(0);
    settle(new FakeSupervisor("c", 0), b);
    assigner = newAssigner(2);

    Assignment last = settle(a, b);

    assertThat(last.owners().get(0).supervisor()).isEqualTo("a");
    assertThat(last.owners().get(0)).isNotEqualTo(first.owners().get(0));
  }

  @Test
  void aSupervisorGetsAWorkerForEachOfItsSlots() {
    assigner = newAssigner(3);
    FakeSupervisor twoSlots = new FakeSupervisor("a", 0, 2);

    Assignment assignment = settle(twoSlots, new FakeSupervisor("b", 1), twoSlots);

    assertThat(assignment.owners())
        .extracting(Assignment.Owner::supervisor)
        .containsExactly("a", "b", "a");
    assertThat(assignment.routes().subtasks()).containsEntry(LINK, List.of(0, 1, 2));
  }

  @Test
  void aConfirmationWithoutARestartKeepsTheGeneration() {
    FakeSupervisor a = new FakeSupervisor("a", 0);
    FakeSupervisor b = new FakeSupervisor("b", 1);
    Assignment before = settle(a, b);
    a.revision++;

    Assignment after = settle(a, b);

    assertThat(after.revisions()).containsEntry("a", a.revision);
    assertThat(after.routes()).isEqualTo(before.routes());
  }

  private Assigner newAssigner(int workers) {
    return new Assigner(workers, Set.of(LINK), () -> now);
  }

  private Assignment settle(FakeSupervisor... bySlot) {
    round(bySlot);
    return round(bySlot);
  }

  private Assignment round(FakeSupervisor... bySlot) {
    for (int slot = 0; slot < bySlot.length; slot++) {
      assigner.absorb(slot, bySlot[slot].report());
    }
    Assignment assignment = assigner.current().orElseThrow();
    Stream.of(bySlot).forEach(supervisor -> supervisor.seen = assignment);
    return assignment;
  }

  private static final class FakeSupervisor {
    final String id;
    List<Integer> subtasks;
    long sequence;
    long revision;
    long generation;
    Assignment seen = new Assignment(0, List.of(), Map.of(), null);

    FakeSupervisor(String id, Integer... subtasks) {
      this.id = id;
      this.subtasks = List.of(subtasks);
    }

    void restartWith(int subtask) {
      subtasks = List.of(subtask);
      revision++;
      generation++;
    }

    SupervisorReport report() {
      Map<Integer, WorkerState> workers = new HashMap<>();
      for (int worker = 0; worker < seen.owners().size(); worker++) {
        if (seen.owners().get(worker).supervisor().equals(id)) {
          workers.put(worker, new WorkerState(new WorkerAddress(id, 6700 + worker), 0));
        }
      }
      return new SupervisorReport(
          id,
          ++sequence,
          revision,
          generation,
          Map.of(LINK, subtasks),
          workers,
          seen.epoch(),
          seen.owners());
    }
  }
}
