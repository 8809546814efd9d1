package dev.landfall.conformance.internal.rules;

import static dev.landfall.conformance.internal.harness.ClusterPath.CLUSTER_FORM;
import static dev.landfall.conformance.internal.harness.ClusterPath.TRANSPORT;
import static dev.landfall.conformance.internal.rules.Fixtures.IAE;
import static dev.landfall.conformance.internal.rules.Fixtures.TWO_WORKERS;
import static dev.landfall.conformance.internal.rules.Fixtures.pair;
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
import dev.landfall.conformance.internal.trace.Delivery;
import dev.landfall.conformance.internal.trace.Trace;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.apache.storm.utils.ConfigUtils;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Section 4: emit, order and cycles. */
@Execution(ExecutionMode.CONCURRENT)
class EmitRules {
  private static final int ORDERED = 600;
  private static final int BURST = 50_000;

  /**
   * The subscribers' names are chosen so that their order in a HashMap (p, a, c) is neither sorted
   * nor reversed.
   */
  private static final Experiment EMITS =
      untilOutcomes(
          2,
          Map.of(),
          () -> {
            TopologyBuilder builder =
                spoutOnly(
                    new ProbeSpout("v")
                        .stream("unheard", "v").stream("side", "w").stream("twice", "v")
                            .onOpen(
                                task ->
                                    task.out().emit("twice", new Values("from open"), "from open"))
                            .once(EmitRules::emit));
            builder.setBolt("a", new ProbeBolt(), 2).allGrouping("spout");
            builder
                .setBolt(
                    "c",
                    new ProbeBolt("v")
                        .acking(
                            (task, tuple) ->
                                task.journal()
                                    .note(
                                        "bolt's emit",
                                        task.out().emit(tuple, new Values("child")))))
                .globalGrouping("spout");
            builder
                .setBolt(
                    "p",
                    new ProbeBolt("v")
                        .onPrepare(task -> task.out().emit(new Values("from prepare")))
                        .forwarding())
                .globalGrouping("spout");
            builder
                .setBolt("sibling", new ProbeBolt())
                .fieldsGrouping("spout", "side", new Fields("v"));
            builder
                .setBolt("tail", new ProbeBolt(), 2)
                .allGrouping("spout", "twice")
                .globalGrouping("spout", "twice")
                .allGrouping("c")
                .allGrouping("p");
            return builder;
          });

  private static void emit(SpoutTask task) {
    SpoutOutputCollector out = task.out();
    TraceWriter journal = task.journal();
    journal.attempt("no subscriber", () -> out.emit("unheard", new Values("x")));
    journal.attempt("undeclared", () -> out.emit("undeclared", new Values("x")));
    journal.attempt("too many, unheard", () -> out.emit("unheard", new Values("x", "y")));
    if (ConfigUtils.isLocalMode(task.conf())) {
      journal.attempt("too many", () -> out.emit(new Values("x", "y")));
    }
    journal.attempt("sibling's field", () -> out.emit("side", new Values("x")));
    journal.attempt("spout's emit", () -> out.emit(new Values("root"), "root"));
  }

  @Rule(number = "4.1", title = "Emit returns the chosen tasks")
  void returned(EngineUnderTest engine) {
    Trace trace = engine.observe(EMITS);
    assertThat(Stream.of("spout's emit", "bolt's emit", "no subscriber").map(trace::fact))
        .containsExactly("[5, 2, 3, 4]", "[8, 9]", "[]");
  }

  @Rule(number = "4.2", title = "A bad emit throws at the call", onCluster = CLUSTER_FORM)
  void refused(EngineUnderTest engine) {
    Trace trace = engine.observe(EMITS);
    assertThat(Stream.of("undeclared", "sibling's field", "too many, unheard").map(trace::fact))
        .containsExactly(IAE, IAE, "[]");
    assertThat(trace.facts("too many")).isEqualTo(engine.isCluster() ? List.of() : List.of(IAE));
    assertThat(trace.of("a").received()).containsExactly("root", "root");
  }

  @Rule(number = "4.3", title = "The last subscription to a stream wins")
  void lastSubscription(EngineUnderTest engine) {
    assertThat(engine.observe(EMITS).of("tail").deliveries())
        .filteredOn(delivery -> delivery.stream().equals("twice"))
        .extracting(Delivery::targetTask)
        .containsExactly(8);
  }

  @Rule(number = "4.4", title = "Open and prepare may emit")
  void early(EngineUnderTest engine) {
    assertThat(engine.observe(EMITS).of("tail").receivedByIndex().get(0))
        .containsExactlyInAnyOrder("from open", "from prepare", "child", "root");
  }

  @Rule(
      number = "4.5",
      title = "Order holds between two tasks, across streams",
      onCluster = TRANSPORT)
  void order(EngineUnderTest engine) {
    // One receiver shares the sender's worker, and one does not.
    Trace trace =
        engine.run(
            untilOutcomes(
                ORDERED,
                TWO_WORKERS,
                () -> {
                  TopologyBuilder builder =
                      spoutOnly(
                          new ProbeSpout("n")
                              .stream("second", "n").stream("third", "n")
                                  .times(
                                      ORDERED,
                                      (task, n) -> {
                                        if (n % 3 == 2) {
                                          task.context()
                                              .getComponentTasks("bolt")
                                              .forEach(
                                                  target ->
                                                      task.out()
                                                          .emitDirect(
                                                              target, "third", new Values(n)));
                                          task.out().emit("second", new Values("end of " + n), n);
                                        } else {
                                          task.out()
                                              .emit(
                                                  n % 3 == 0 ? "default" : "second",
                                                  new Values(n),
                                                  n);
                                        }
                                      }));
                  builder
                      .setBolt("bolt", new ProbeBolt(), 2)
                      .allGrouping("spout")
                      .allGrouping("spout", "second")
                      .directGrouping("spout", "third");
                  return builder;
                }));
    List<String> sent =
        IntStream.range(0, ORDERED)
            .boxed()
            .flatMap(
                n -> n % 3 == 2 ? Stream.of(n.toString(), "end of " + n) : Stream.of(n.toString()))
            .toList();
    assertThat(trace.of("bolt").byTask().values()).hasSize(2);
    trace
        .of("bolt")
        .receivedByIndex()
        .forEach(
            received -> assertThat(received).as("order of arrival across streams").isEqualTo(sent));
  }

  @Rule(number = "4.6", title = "A bolt may feed itself")
  void selfLoop(EngineUnderTest engine) {
    Trace trace =
        engine.run(
            untilOutcomes(
                1,
                Map.of(),
                () -> {
                  TopologyBuilder builder = spoutOnly(ProbeSpout.counting(1));
                  builder
                      .setBolt(
                          "loop",
                          new ProbeBolt("n")
                              .acking(
                                  (task, tuple) -> {
                                    if (tuple.getInteger(0) < 5) {
                                      task.out().emit(tuple, new Values(tuple.getInteger(0) + 1));
                                    }
                                  }),
                          2)
                      .globalGrouping("spout")
                      .fieldsGrouping("loop", new Fields("n"));
                  return builder;
                }));
    assertThat(trace.of("loop").receivedByIndex())
        .containsExactly(List.of("0", "1", "3", "5"), List.of("2", "4"));
    assertThat(trace.kind(Delivery.KIND, "ack", "fail").texts()).hasSize(7).endsWith("ack 0");
  }

  @Rule(number = "4.7", title = "Emit never blocks")
  void neverBlocks(EngineUnderTest engine) {
    // The receiver takes nothing until the sender has made more emits than its queue holds.
    var count = new AtomicInteger();
    Trace trace =
        engine.run(
            untilOutcomes(
                1,
                Map.of(),
                () -> {
                  TopologyBuilder builder =
                      pair(
                          ProbeSpout.counting(1),
                          new ProbeBolt("n")
                              .acking(
                                  (task, tuple) -> {
                                    IntStream.range(0, BURST)
                                        .forEach(n -> task.out().emit(new Values(n)));
                                    task.out().emit(tuple, new Values(BURST));
                                    task.journal().signal("emitted");
                                  }));
                  builder
                      .setBolt(
                          "receiver",
                          new ProbeBolt()
                              .quiet()
                              .acking(
                                  (task, tuple) -> {
                                    if (count.get() == 0) {
                                      task.journal().awaitSignal("emitted");
                                    }
                                    if (count.compareAndSet(
                                            tuple.getInteger(0), tuple.getInteger(0) + 1)
                                        && count.get() > BURST) {
                                      task.journal().note("in order", count);
                                    }
                                  }))
                      .shuffleGrouping("bolt");
                  return builder;
                }));
    assertThat(trace.fact("in order")).isEqualTo(Integer.toString(BURST + 1));
  }
}
