package dev.landfall.conformance.internal.random;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ShrinkerTest {
  private static boolean spoutBroadcasts(Blueprint blueprint) {
    return blueprint.edges().stream()
        .anyMatch(
            edge ->
                edge.routing() == Blueprint.Routing.ALL
                    && blueprint.component(edge.source()).spout()
                    && blueprint.component(edge.target()).tasks() > 1);
  }

  private final List<Blueprint> failing =
      LongStream.range(0, 200)
          .mapToObj(Generator::generate)
          .filter(ShrinkerTest::spoutBroadcasts)
          .toList();

  @Test
  void onlyWhatTheFaultNeedsIsLeft() {
    assertThat(failing)
        .isNotEmpty()
        .allSatisfy(
            blueprint ->
                assertThat(
                        Shrinker.shrink(blueprint, ShrinkerTest::spoutBroadcasts, () -> true)
                            .toString())
                    .matches(
                        """
            1 workers, 1 ackers, 1 roots, 0 hops, \\w+
            spout (\\w+): 1 tasks in 1 executors
            bolt (\\w+): 2 tasks in 1 executors
            \\1/\\w+ -> \\2 by ALL\
            """));
  }

  @Test
  void itStopsWhenTimeIsUp() {
    var attempts = new AtomicInteger();
    Blueprint shrunk =
        Shrinker.shrink(
            failing.get(0), candidate -> attempts.incrementAndGet() < 0, () -> attempts.get() < 3);
    assertThat(attempts).hasValue(3);
    assertThat(shrunk).isEqualTo(failing.get(0));
  }
}
