package dev.landfall.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.internal.plan.Edge;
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
    TupleBatch batch = new TupleBatch(false, true, 2);
    batch.add(1, 0, new Values(values.get()), null);
    batch.add(1, 0, new Values(values.get()), null);
    return new CycleLimit(Map.of(), 1024, HEAP, () -> heapInUse)
        .check(10_000, batch, 1, EDGE)
        .isPresent();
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
}
