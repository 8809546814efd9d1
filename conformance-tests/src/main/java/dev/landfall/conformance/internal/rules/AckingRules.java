package dev.landfall.conformance.internal.rules;

import static dev.landfall.conformance.internal.harness.ClusterPath.ACKING;
import static dev.landfall.conformance.internal.rules.Fixtures.awaitMoreTicks;
import static dev.landfall.conformance.internal.rules.Fixtures.spoutOnly;
import static dev.landfall.conformance.internal.rules.Fixtures.ticking;
import static dev.landfall.conformance.internal.rules.Fixtures.twoWorkersOnCluster;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.internal.harness.EngineUnderTest;
import dev.landfall.conformance.internal.harness.Experiment;
import dev.landfall.conformance.internal.harness.Rule;
import dev.landfall.conformance.internal.probe.BoltTask;
import dev.landfall.conformance.internal.probe.ProbeBolt;
import dev.landfall.conformance.internal.probe.ProbeSpout;
import dev.landfall.conformance.internal.trace.Delivery;
import dev.landfall.conformance.internal.trace.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.FailedException;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.ReportedFailedException;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Section 6: tuple trees. */
@Execution(ExecutionMode.CONCURRENT)
class AckingRules {
  private static final List<String> CASES =
      List.of(
          "deep",
          "one copy fails",
          "both copies fail",
          "unanchored",
          "late child",
          "acked twice",
          "joined 1",
          "joined 2",
          "replayed",
          "basic ok",
          "basic fails",
          "basic reports",
          "basic child fails");

  /**
   * Each root is named after what happens to it on the way from "first" to the two tasks of "leaf",
   * or through "basic". Timeouts are off, so a tree that is left open has no outcome.
   */
  private static final Experiment TREES =
      run -> {
        TopologyBuilder builder =
            spoutOnly(
                new ProbeSpout("case")
                    .stream("basic", "case").stream("unheard", "case")
                        .once(
                            task -> {
                              CASES.forEach(
                                  name ->
                                      task.out()
                                          .emit(
                                              name.startsWith("basic") ? "basic" : "default",
                                              new Values(name),
                                              new Id(name)));
                              task.out().emit("unheard", new Values("unheard"), new Id("unheard"));
                              task.journal().signal("emitted");
                            })
                        .onFail(
                            (task, id) -> {
                              if (id.equals(new Id("replayed"))) {
                                task.out().emit(new Values("replay"), new Id("replay"));
                              }
                            }));
        var joined = new ArrayList<Tuple>();
        ticking(
                builder.setBolt(
                    "first",
                    new ProbeBolt("case").onTuple((task, tuple) -> first(task, tuple, joined))))
            .shuffleGrouping("spout");
        builder.setBolt("basic", new Basic()).shuffleGrouping("spout", "basic");
        builder
            .setBolt("leaf", new ProbeBolt().onTuple(AckingRules::leaf), 2)
            .allGrouping("first")
            .allGrouping("basic");
        run.submit(builder, twoWorkersOnCluster(run, Map.of()));
        int outcomes = CASES.size() + 2;
        run.await(
            "all roots but \"deep\" to be acked or failed",
            trace -> trace.kind("ack", "fail").size() >= outcomes - 1);
        awaitMoreTicks(run, 1);
        run.journal().signal("release");
        run.awaitOutcomes(outcomes);
      };

  /** A message id that is not serializable. */
  private record Id(String name) {
    @Override
    public String toString() {
      return name;
    }
  }

  private static void first(BoltTask task, Tuple tuple, List<Tuple> joined)
      throws InterruptedException {
    OutputCollector out = task.out();
    var values = new Values(tuple.getString(0));
    switch (tuple.getString(0)) {
      case "unanchored" -> {
        out.emit(values);
        out.ack(tuple);
      }
      case "late child" -> {
        out.ack(tuple);
        out.emit(tuple, values);
      }
      case "acked twice" -> {
        // On Storm two acks cancel out if both reach the acker before the spout's emit has.
        task.journal().awaitSignal("emitted");
        out.ack(tuple);
        out.ack(tuple);
      }
      case "joined 1" -> joined.add(tuple);
      case "joined 2" -> {
        joined.add(tuple);
        out.emit(joined, values);
        joined.forEach(out::ack);
      }
      default -> {
        out.emit(tuple, values);
        out.ack(tuple);
      }
    }
  }

  private static void leaf(BoltTask task, Tuple tuple) {
    boolean firstTask = task.context().getThisTaskIndex() == 0;
    switch (tuple.getString(0)) {
      case "deep" ->
          task.inBackground(
              same -> {
                if (firstTask) {
                  task.journal().awaitSignal("release");
                  task.journal().note("released");
                }
                task.out().ack(tuple);
              });
      case "one copy fails" -> {
        if (firstTask) {
          task.out().fail(tuple);
        }
      }
      case "both copies fail", "unanchored", "joined 2", "replayed", "basic child fails" ->
          task.out().fail(tuple);
      case "late child" -> task.journal().note("never acked");
      default -> task.out().ack(tuple);
    }
  }

  private static final class Basic extends BaseBasicBolt {
    @Override
    public void execute(Tuple tuple, BasicOutputCollector collector) {
      switch (tuple.getString(0)) {
        case "basic fails" -> throw new FailedException();
        case "basic reports" -> throw new ReportedFailedException("Reported on purpose");
        default -> collector.emit(new Values(tuple.getString(0)));
      }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declarer.declare(new Fields("case"));
    }
  }

  private static void assertOutcome(EngineUnderTest engine, String outcome, String... roots) {
    Trace outcomes = engine.observe(TREES).kind("ack", "fail");
    for (String root : roots) {
      assertThat(outcomes.where(event -> event.detail(0).equals(root)).texts())
          .containsExactly(outcome + " " + root);
    }
  }

  @Rule(number = "6.1", title = "A root is acked when its whole tree is", onCluster = ACKING)
  void wholeTree(EngineUnderTest engine) {
    assertOutcome(engine, "ack", "deep", "acked twice", "unheard");
    assertThat(engine.observe(TREES).texts()).containsSubsequence("released", "ack deep");
  }

  @Rule(number = "6.2", title = "One failed tuple fails the root, once", onCluster = ACKING)
  void failure(EngineUnderTest engine) {
    assertOutcome(engine, "fail", "one copy fails", "both copies fail");
  }

  @Rule(number = "6.3", title = "Only anchored children count", onCluster = ACKING)
  void anchoring(EngineUnderTest engine) {
    assertOutcome(engine, "ack", "unanchored", "late child");
    assertThat(engine.observe(TREES).of("leaf").received()).contains("unanchored", "late child");
  }

  @Rule(
      number = "6.4",
      title = "A tuple with several anchors is in all their trees",
      onCluster = ACKING)
  void multiAnchoring(EngineUnderTest engine) {
    assertOutcome(engine, "fail", "joined 1", "joined 2");
  }

  @Rule(
      number = "6.5",
      title = "Outcomes come on the spout's thread, and it may replay",
      onCluster = ACKING)
  void replay(EngineUnderTest engine) {
    assertOutcome(engine, "fail", "replayed");
    assertOutcome(engine, "ack", "replay");
    Trace trace = engine.observe(TREES);
    assertThat(trace.of("first").received()).containsOnlyOnce("replayed", "replay");
    assertThat(trace.kind("nextTuple", "ack", "fail").threads()).hasSize(1);
  }

  @Rule(number = "6.6", title = "A basic bolt anchors and acks by itself", onCluster = ACKING)
  void basicBolt(EngineUnderTest engine) {
    assertOutcome(engine, "ack", "basic ok");
    assertOutcome(engine, "fail", "basic fails", "basic reports", "basic child fails");
  }

  @Rule(number = "6.7", title = "With no ackers, ack comes inside emit", onCluster = ACKING)
  void noAckers(EngineUnderTest engine) {
    Trace trace =
        engine.run(
            run -> {
              TopologyBuilder builder =
                  spoutOnly(
                      new ProbeSpout("n")
                          .times(
                              3,
                              (task, n) -> {
                                task.out().emit(new Values(n), n);
                                task.journal().note("emitted", n);
                              }));
              ticking(
                      builder.setBolt(
                          "bolt", new ProbeBolt().onTuple((task, tuple) -> task.out().fail(tuple))))
                  .shuffleGrouping("spout");
              run.submit(
                  builder,
                  twoWorkersOnCluster(
                      run,
                      Map.of(
                          Config.TOPOLOGY_ACKER_EXECUTORS,
                          0,
                          Config.TOPOLOGY_MAX_SPOUT_PENDING,
                          1)));
              run.await(3, Delivery.KIND);
              awaitMoreTicks(run, 1);
            });
    assertThat(trace.kind("ack", "fail", "emitted").texts())
        .containsExactly("ack 0", "emitted 0", "ack 1", "emitted 1", "ack 2", "emitted 2");
  }
}
