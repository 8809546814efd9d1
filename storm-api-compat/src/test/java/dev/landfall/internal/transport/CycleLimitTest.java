package dev.landfall.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.internal.plan.Edge;
import java.nio.CharBuffer;
import java.util.AbstractList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.Test;

class CycleLimitTest {
  private static final Edge EDGE = new Edge(0, "b", "a", List.of(), true);
  private static final long HEAP = 100_000_000;

  record Document(String title, List<byte[]> pages) {}

  private static boolean fails(Supplier<Object> values, double heapInUse) {
    return fails(values, heapInUse, 1, 10_000);
  }

  private static boolean fails(
      Supplier<Object> values, double heapInUse, int executors, long waitingForEach) {
    CycleLimit limit = new CycleLimit(Map.of(), 1024, HEAP, () -> heapInUse);
    boolean fails = false;
    for (int i = 0; i < 2 * executors; i++) {
      TupleBatch batch = new TupleBatch(false, true, 1);
      batch.add(1, 0, new Values(values.get()), null);
      fails |= limit.check(i % executors, () -> waitingForEach, batch, 1, EDGE).isPresent();
    }
    return fails;
  }

  private static Document large() {
    return new Document("large", List.of(new byte[5000], new byte[5000]));
  }

  @Test
  void largeTuplesFailOnlyWhenTheHeapIsNearlyFull() {
    assertThat(fails(CycleLimitTest::large, 0.9)).isTrue();
    assertThat(fails(CycleLimitTest::large, 0.5)).isFalse();
  }

  @Test
  void aHeapThatOtherJobsFillIsNotTheCyclesFault() {
    assertThat(fails(() -> "word" + System.nanoTime(), 0.9)).isFalse();
  }

  @Test
  void anObjectThatAllTuplesShareCountsOnce() {
    Document shared = large();

    assertThat(fails(() -> shared, 0.9)).isFalse();
  }

  @Test
  void whatWaitsForAllExecutorsCountsTogether() {
    assertThat(fails(CycleLimitTest::large, 0.9, 1, 1500)).isFalse();
    assertThat(fails(CycleLimitTest::large, 0.9, 8, 1500)).isTrue();
  }

  @Test
  void theJdksOwnHoldersAreWeighed() {
    assertThat(fails(() -> new long[400], 0.9)).isTrue();
    assertThat(fails(() -> new byte[400], 0.9)).isFalse();
    assertThat(fails(() -> CharBuffer.allocate(5000), 0.9)).isTrue();
    assertThat(fails(() -> new BitSet(40_000), 0.9)).isTrue();
  }

  @Test
  void aValueThatThrowsWhenReadDoesNotFailTheRun() {
    List<Object> lazy =
        new AbstractList<>() {
          @Override
          public Object get(int index) {
            throw new IllegalStateException("not loaded");
          }

          @Override
          public int size() {
            return 1;
          }
        };
    assertThat(fails(() -> Collections.unmodifiableList(lazy), 0.9)).isFalse();
  }
}
