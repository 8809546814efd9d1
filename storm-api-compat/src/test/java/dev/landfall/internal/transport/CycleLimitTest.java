package dev.landfall.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.internal.plan.Edge;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CycleLimitTest {
  private static final Edge EDGE = new Edge(0, "b", "a", List.of(), true);
  private static final long HEAP = 100_000_000;
  private static final int LARGE = 10_000;

  private static boolean fails(
      long bytesPerTuple, double heapInUse, int executors, int waitingForEach) {
    CycleLimit limit = new CycleLimit(Map.of(), 1024, HEAP, () -> heapInUse);
    boolean fails = false;
    for (int i = 0; i < executors; i++) {
      TupleBatch batch = new TupleBatch(false, true, waitingForEach, false);
      for (int tuple = 0; tuple < waitingForEach; tuple++) {
        batch.add(1, 0, List.of(), null);
      }
      Inbox inbox = new Inbox(1024, HEAP);
      inbox.count(waitingForEach, bytesPerTuple * waitingForEach);
      inbox.add(new Message.Tuples(1, batch, bytesPerTuple * waitingForEach, true));
      fails |= limit.check(inbox, 1, EDGE).isPresent();
    }
    return fails;
  }

  @Test
  void largeTuplesFailOnlyWhenTheHeapIsNearlyFull() {
    assertThat(fails(LARGE, 0.9, 1, 10_000)).isTrue();
    assertThat(fails(LARGE, 0.5, 1, 10_000)).isFalse();
  }

  @Test
  void largeTuplesThatGoRoundACycleDoNotShutNewInputOut() {
    Inbox inbox = new Inbox(1024, HEAP);
    inbox.count(100, 2 * HEAP);
    Message.Tuples round =
        new Message.Tuples(1, new TupleBatch(false, true, 1, false), 2 * HEAP, true);
    inbox.add(round);
    assertThat(inbox.isFull()).isFalse();

    inbox.done(round);
    inbox.count(3, HEAP);
    assertThat(inbox.isFull()).isTrue();
  }

  @Test
  void aHeapThatOtherJobsFillIsNotTheCyclesFault() {
    assertThat(fails(100, 0.9, 1, 10_000)).isFalse();
  }

  @Test
  void whatWaitsForAllExecutorsCountsTogether() {
    assertThat(fails(LARGE, 0.9, 1, 1500)).isFalse();
    assertThat(fails(LARGE, 0.9, 8, 1500)).isTrue();
  }
}
