package dev.landfall.conformance.internal.rules;

import static dev.landfall.conformance.internal.harness.ClusterPath.CLUSTER_FORM;
import static dev.landfall.conformance.internal.rules.Fixtures.awaitMoreTicks;
import static dev.landfall.conformance.internal.rules.Fixtures.numbers;
import static dev.landfall.conformance.internal.rules.Fixtures.pair;
import static dev.landfall.conformance.internal.rules.Fixtures.spoutOnly;
import static dev.landfall.conformance.internal.rules.Fixtures.ticking;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.internal.harness.EngineUnderTest;
import dev.landfall.conformance.internal.harness.Experiment;
import dev.landfall.conformance.internal.harness.Rule;
import dev.landfall.conformance.internal.probe.ProbeBolt;
import dev.landfall.conformance.internal.probe.ProbeSpout;
import dev.landfall.conformance.internal.requests.Request;
import dev.landfall.conformance.internal.trace.Delivery;
import dev.landfall.conformance.internal.trace.Event;
import dev.landfall.conformance.internal.trace.Trace;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.apache.storm.topology.FailedException;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Section 7: exceptions from user code. */
@Execution(ExecutionMode.CONCURRENT)
class CrashRules {
  private static final String MESSAGE = "Thrown on purpose";

  /**
   * Returns an experiment that notes how the process ends, as {@code status} and {@code output}.
   */
  static Experiment crashing(TopologyBuilder builder, Map<String, Object> conf) {
    return run -> {
      run.submitWithoutWaiting(builder, conf);
      run.journal().note("status", run.process().awaitExit());
      run.journal().note("output", run.process().output());
    };
  }

  /**
   * Runs a task that fails whenever it starts, until its worker has been replaced. Asserts that
   * Nimbus has the error, and that another bolt starts only once in each process.
   */
  static Trace replacingTheWorker(
      EngineUnderTest engine, TopologyBuilder builder, String thrower, String error) {
    Trace trace =
        engine.run(
            run -> {
              String name = run.name();
              builder.setBolt("bystander", new ProbeBolt());
              run.submit(builder);
              run.await(
                  "a second process",
                  seen -> new HashSet<>(processesThatStarted(seen, "bystander")).size() > 1);
              Request errors =
                  Request.fromNimbus(
                      nimbus -> nimbus.getTopologyInfoByName(name).get_errors().get(thrower));
              run.await("the error", seen -> run.process().call(errors).contains("ErrorInfo"));
              run.journal().note("errors", run.process().call(errors));
            });
    assertThat(trace.fact("errors")).containsPattern(error);
    assertThat(processesThatStarted(trace, "bystander")).doesNotHaveDuplicates();
    return trace;
  }

  /** Returns the process of each start of a component, from the earliest start on. */
  private static List<Long> processesThatStarted(Trace trace, String component) {
    return trace.of(component).kind("open", "prepare").events().stream()
        .sorted(Comparator.comparingLong(Event::millis))
        .map(Event::pid)
        .toList();
  }

  private static void assertEndsTheProcess(
      EngineUnderTest engine, ProbeSpout spout, ProbeBolt bolt, String thrower) {
    if (engine.isCluster()) {
      List<Long> starts =
          processesThatStarted(
              replacingTheWorker(engine, pair(spout, bolt), thrower, MESSAGE), thrower);
      assertThat(starts)
          .as("the task is first re-created in place")
          .startsWith(starts.get(0), starts.get(0));
      return;
    }
    Trace trace = engine.runAlone(0, crashing(pair(spout, bolt), Map.of()));
    assertThat(trace.fact("status")).isEqualTo("1");
    assertThat(trace.fact("output")).contains(MESSAGE);
    assertThat(trace.of("bolt").kind("prepare").size()).as("starts of the bolt").isLessThan(2);
    assertThat(trace.kind("cleanup", "close", "fail").events()).isEmpty();
  }

  @Rule(
      number = "7.12",
      title = "An exception from prepare ends the process",
      onCluster = CLUSTER_FORM)
  void inPrepare(EngineUnderTest engine) {
    assertEndsTheProcess(
        engine,
        new ProbeSpout("n"),
        new ProbeBolt()
            .onPrepare(
                task -> {
                  throw new IllegalStateException(MESSAGE);
                }),
        "bolt");
  }

  @Rule(
      number = "7.13",
      title = "An exception from nextTuple ends the process",
      onCluster = CLUSTER_FORM)
  void inNextTuple(EngineUnderTest engine) {
    assertEndsTheProcess(
        engine,
        new ProbeSpout("n")
            .once(
                task -> {
                  throw new IllegalStateException(MESSAGE);
                }),
        new ProbeBolt(),
        "spout");
  }

  @Rule(
      number = "7.14",
      title = "An exception from execute ends the process",
      onCluster = CLUSTER_FORM)
  void inExecute(EngineUnderTest engine) {
    assertEndsTheProcess(
        engine,
        ProbeSpout.counting(1).onFail((task, id) -> task.out().emit(new Values(id), id)),
        new ProbeBolt()
            .onTuple(
                (task, tuple) -> {
                  throw new FailedException(MESSAGE);
                }),
        "bolt");
  }

  @Rule(
      number = "7.15",
      title = "An interruption or a reported error does not",
      onCluster = CLUSTER_FORM)
  void survivable(EngineUnderTest engine) {
    Trace trace =
        engine.run(
            run -> {
              TopologyBuilder builder =
                  spoutOnly(
                      new ProbeSpout("n").times(3, (task, n) -> task.out().emit(new Values(n))));
              builder
                  .setBolt(
                      "interrupted",
                      new ProbeBolt()
                          .onTuple(
                              (task, tuple) -> {
                                if (tuple.getValue(0).toString().equals("0")) {
                                  throw new IllegalStateException(
                                      new InterruptedException(MESSAGE));
                                }
                              }))
                  .shuffleGrouping("spout");
              ticking(
                      builder.setBolt(
                          "reporting",
                          new ProbeBolt()
                              .acking(
                                  (task, tuple) ->
                                      task.out().reportError(new IllegalStateException(MESSAGE)))))
                  .shuffleGrouping("spout");
              run.submit(builder);
              run.await(engine.isCluster() ? 6 : 4, Delivery.KIND);
              awaitMoreTicks(run, 2);
            });
    assertThat(trace.of("interrupted").received()).isEqualTo(numbers(engine.isCluster() ? 3 : 1));
    assertThat(trace.of("reporting").received()).isEqualTo(numbers(3));
  }
}
