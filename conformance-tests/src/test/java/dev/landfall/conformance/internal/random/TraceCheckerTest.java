package dev.landfall.conformance.internal.random;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.conformance.internal.probe.KryoSetup;
import dev.landfall.conformance.internal.trace.Event;
import dev.landfall.conformance.internal.trace.Trace;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Spout task 1 shuffles four tuples over tasks 2 and 3. Each line is a task, a kind and details.
 */
class TraceCheckerTest {
  private static final TopologySpec SPEC =
      new TopologySpec(
          1,
          0,
          4,
          0,
          KryoSetup.SERIALIZER,
          List.of(
              new TopologySpec.Component("A", TopologySpec.Kind.SPOUT, 1, 1, 0),
              new TopologySpec.Component("B", TopologySpec.Kind.BOLT, 2, 2, 0)),
          List.of(new TopologySpec.Edge("A", "default", "B", TopologySpec.Routing.SHUFFLE)));

  private static final String STORM =
      "1 worker 1 2 3;2 worker 1 2 3;3 worker 1 2 3;1 ack a;"
          + "1 sent 1 default 2;1 sent 2 default 3;1 sent 3 default 2;2 got 1 1 a;2 got 1 3 c;3 got 1 2 b;1 sent 4 default 3;3 got 1 4 d";

  @Test
  void anotherEvenShuffleAgrees() {
    Trace swapped =
        trace(
            STORM
                .replace(
                    "1 sent 1 default 2;1 sent 2 default 3",
                    "1 sent 1 default 3;1 sent 2 default 2")
                .replace("2 got 1 1 a", "3 got 1 1 a")
                .replace("2 got 1 3 c;3 got 1 2 b", "2 got 1 2 b;2 got 1 3 c"));
    assertThat(TraceChecker.arrivals(swapped)).isNotEqualTo(TraceChecker.arrivals(trace(STORM)));
    TraceChecker.check(SPEC, swapped, trace(STORM));
  }

  @ParameterizedTest
  @CsvSource({
    "3 worker 1 2 3, 3 worker 3, tasks and their workers differ",
    "3 got 1 4 d, 3 got 1 4 d;3 got 1 4 d, against what emit returned",
    "3 got 1 4 d, 2 got 1 4 d, against what emit returned",
    "2 got 1 1 a;2 got 1 3 c, 2 got 1 3 c;2 got 1 1 a, order of arrival from task 1 to task 2",
    "1 sent 4 default 3;3 got 1 4 d, 1 sent 4 default 2;2 got 1 4 d, share of task 3",
    "3 got 1 4 d, 3 got 1 4 x, routes differ",
    "1 ack a, 1 fail a, outcomes differ"
  })
  void eachKindOfMismatchIsNamed(String right, String wrong, String message) {
    assertThatThrownBy(
            () -> TraceChecker.check(SPEC, trace(STORM.replace(right, wrong)), trace(STORM)))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining(message);
  }

  @Test
  void aBoltThatHasLostWhatItKeptIsNamed() {
    var stateful =
        new TopologySpec(
            1,
            1,
            4,
            0,
            KryoSetup.SERIALIZER,
            List.of(
                SPEC.component("A"),
                new TopologySpec.Component("B", TopologySpec.Kind.STATEFUL_BOLT, 2, 2, 0)),
            SPEC.edges());
    String right = STORM + ";2 kept a;2 kept a c;3 kept b;3 kept b d";
    TraceChecker.check(stateful, trace(right), trace(right));

    assertThatThrownBy(
            () ->
                TraceChecker.check(
                    stateful, trace(right.replace("kept b d", "kept d")), trace(right)))
        .hasMessageContaining("tuples kept by \"B\"");
  }

  private static Trace trace(String lines) {
    return new Trace(
        Stream.of(lines.split(";", -1))
            .map(line -> List.of(line.split(" ", -1)))
            .map(
                words -> {
                  int task = Integer.parseInt(words.get(0));
                  return new Event(
                      0,
                      task,
                      0,
                      task == 1 ? "A" : "B",
                      task,
                      words.get(1),
                      words.subList(2, words.size()));
                })
            .toList());
  }
}
