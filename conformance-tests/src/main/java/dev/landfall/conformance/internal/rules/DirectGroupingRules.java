package dev.landfall.conformance.internal.rules;

import static dev.landfall.conformance.internal.rules.Fixtures.IAE;
import static dev.landfall.conformance.internal.rules.Fixtures.assertRoutedAsOnStorm;
import static dev.landfall.conformance.internal.rules.Fixtures.spoutOnly;
import static dev.landfall.conformance.internal.rules.Fixtures.untilOutcomes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.internal.harness.EngineUnderTest;
import dev.landfall.conformance.internal.harness.Experiment;
import dev.landfall.conformance.internal.harness.Rule;
import dev.landfall.conformance.internal.probe.ProbeBolt;
import dev.landfall.conformance.internal.probe.ProbeSpout;
import dev.landfall.conformance.internal.probe.SpoutTask;
import dev.landfall.conformance.internal.probe.TraceWriter;
import dev.landfall.conformance.internal.trace.Trace;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Section 3: the direct grouping, and its misuse. */
@Execution(ExecutionMode.CONCURRENT)
class DirectGroupingRules {
  private static final Experiment DIRECT =
      untilOutcomes(
          1,
          Map.of(),
          () -> {
            TopologyBuilder builder =
                spoutOnly(
                    new ProbeSpout("v")
                        .directStream("flagged", "v").stream("mixed", "v").stream("unheard", "v")
                            .stream("last", "v")
                            .once(DirectGroupingRules::emit));
            builder
                .setBolt("direct", new ProbeBolt(), 2)
                .directGrouping("spout")
                .directGrouping("spout", "mixed")
                .allGrouping("spout", "last");
            builder
                .setBolt("regular", new ProbeBolt())
                .shuffleGrouping("spout", "flagged")
                .shuffleGrouping("spout", "mixed")
                .allGrouping("spout", "last");
            return builder;
          });

  private static void emit(SpoutTask task) {
    SpoutOutputCollector out = task.out();
    TraceWriter journal = task.journal();
    int direct = task.context().getComponentTasks("direct").get(1);
    int regular = task.context().getComponentTasks("regular").get(0);
    out.emitDirect(direct, new Values("unflagged"));
    out.emit("flagged", new Values("flagged"));
    out.emitDirect(direct, "mixed", new Values("mixed"));
    journal.attempt("emit to direct", () -> out.emit("mixed", new Values("refused")));
    journal.attemptTo(
        "direct to regular", () -> out.emitDirect(regular, "mixed", new Values("refused")));
    journal.attemptTo("not subscribed", () -> out.emitDirect(regular, new Values("dropped")));
    journal.attemptTo("no such task", () -> out.emitDirect(99, new Values("dropped")));
    journal.attemptTo(
        "no subscriber", () -> out.emitDirect(direct, "unheard", new Values("refused")));
    journal.attemptTo(
        "undeclared", () -> out.emitDirect(direct, "undeclared", new Values("refused")));
    // When every task has this last tuple, each has also received all that was sent to it before.
    out.emit("last", new Values("last"), "last");
  }

  @Rule(number = "3.9", title = "Direct follows the subscription, not the stream's flag")
  void direct(EngineUnderTest engine) {
    Trace trace = engine.observe(DIRECT);
    assertThat(trace.of("direct").receivedByIndex())
        .containsExactly(List.of("last"), List.of("unflagged", "mixed", "last"));
    assertThat(trace.of("regular").received()).containsExactly("flagged", "last");
    assertRoutedAsOnStorm(engine, DIRECT, "direct");
  }

  @Rule(number = "3.10", title = "The wrong kind of emit throws")
  void misuse(EngineUnderTest engine) {
    Trace trace = engine.observe(DIRECT);
    assertThat(
            Stream.of("emit to direct", "direct to regular", "no subscriber", "undeclared")
                .map(trace::fact))
        .containsExactly(IAE, IAE, "NullPointerException", "NullPointerException");
    assertThat(trace.received()).doesNotContain("refused");
  }

  @Rule(number = "3.11", title = "A direct emit to a stranger is dropped")
  void dropped(EngineUnderTest engine) {
    Trace trace = engine.observe(DIRECT);
    assertThat(Stream.of("not subscribed", "no such task").map(trace::fact))
        .containsOnly("returned");
    assertThat(trace.received()).doesNotContain("dropped");
  }
}
