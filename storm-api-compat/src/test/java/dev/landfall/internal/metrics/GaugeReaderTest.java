package dev.landfall.internal.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.codahale.metrics.Gauge;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.storm.metrics2.StormMetricRegistry;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;

class GaugeReaderTest {
  private final StormMetricRegistry registry = new StormMetricRegistry();
  private final GaugeReader reader = new GaugeReader(Duration.ofHours(1));

  @Test
  void aGaugeThatHangsOrThrowsHoldsUpNoOther() {
    var broker = new CompletableFuture<Integer>();
    var calls = new AtomicInteger();
    register("hangs", () -> calls.incrementAndGet() * broker.join());
    register(
        "throws",
        () -> {
          throw new IllegalStateException();
        });
    register("plain", () -> 7);

    await().until(() -> reader.read(registry, 1), Map.of("plain", 7)::equals);
    broker.complete(5);

    await().until(() -> reader.read(registry, 1), Map.of("plain", 7, "hangs", 5)::equals);
    assertThat(calls).hasValue(1);
  }

  @Test
  void aGaugeThatTakesTimeIsReadOnlyAtTheInterval() {
    var calls = new AtomicInteger();
    register(
        "lag",
        () -> {
          Utils.sleep(5);
          return calls.incrementAndGet();
        });

    await().until(() -> reader.read(registry, 1).containsKey("lag"));

    assertThat(List.of(reader.read(registry, 1), reader.read(registry, 1)))
        .containsOnly(Map.of("lag", 1));
  }

  @Test
  void aGaugesThreadIsInNoExecutorsGroup() {
    register(
        "in the top group",
        () -> Thread.currentThread().getThreadGroup().getParent() == null ? 1 : 0);

    await().until(() -> reader.read(registry, 1), Map.of("in the top group", 1)::equals);
  }

  @SuppressWarnings("deprecation") // The other form needs a whole context.
  private void register(String name, Gauge<Integer> gauge) {
    registry.gauge(name, gauge, "topology", "bolt", 1, 6700);
  }
}
