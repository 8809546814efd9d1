package dev.landfall.conformance.internal.random;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SpecShrinkerTest {
  private static boolean spoutBroadcasts(TopologySpec spec) {
    return spec.edges().stream()
        .anyMatch(
            edge ->
                edge.routing() == TopologySpec.Routing.ALL
                    && spec.component(edge.source()).spout()
                    && spec.component(edge.target()).tasks() > 1);
  }

  private final List<TopologySpec> failing =
      LongStream.range(0, 200)
          .mapToObj(SpecGenerator::generate)
          .filter(SpecShrinkerTest::spoutBroadcasts)
          .toList();

  @Test
  void onlyWhatTheFaultNeedsIsLeft() {
    assertThat(failing)
        .isNotEmpty()
        .allSatisfy(
            spec ->
                assertThat(
                        SpecShrinker.shrink(spec, SpecShrinkerTest::spoutBroadcasts, () -> true)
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
    TopologySpec shrunk =
        SpecShrinker.shrink(
            failing.get(0), candidate -> attempts.incrementAndGet() < 0, () -> attempts.get() < 3);
    assertThat(attempts).hasValue(3);
    assertThat(shrunk).isEqualTo(failing.get(0));
  }
}
