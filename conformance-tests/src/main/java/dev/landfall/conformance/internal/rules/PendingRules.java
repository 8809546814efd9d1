package dev.landfall.conformance.internal.rules;

import static dev.landfall.conformance.internal.harness.ClusterPath.ACKING;
import static dev.landfall.conformance.internal.harness.ClusterPath.CLUSTER_FORM;
import static dev.landfall.conformance.internal.rules.Fixtures.awaitMoreTicks;
import static dev.landfall.conformance.internal.rules.Fixtures.numbers;
import static dev.landfall.conformance.internal.rules.Fixtures.pair;
import static dev.landfall.conformance.internal.rules.Fixtures.ticking;
import static dev.landfall.conformance.internal.rules.Fixtures.twoWorkersOnCluster;
import static dev.landfall.conformance.internal.rules.Fixtures.with;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.internal.harness.EngineUnderTest;
import dev.landfall.conformance.internal.harness.Experiment;
import dev.landfall.conformance.internal.harness.Rule;
import dev.landfall.conformance.internal.probe.BoltTask;
import dev.landfall.conformance.internal.probe.ProbeBolt;
import dev.landfall.conformance.internal.probe.ProbeSpout;
import dev.landfall.conformance.internal.trace.Delivery;
import dev.landfall.conformance.internal.trace.Event;
import dev.landfall.conformance.internal.trace.Trace;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.storm.Config;
import org.apache.storm.topology.BoltDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Section 6: tuples that stay pending. */
@Execution(ExecutionMode.CONCURRENT)
class PendingRules {
  private static final int TIMEOUT_SECS = 5;
  private static final int TUPLES = 12;

  /** How many tuples each spout can emit, of {@link #TUPLES}, while none is acked. */
  private static final Map<String, Long> LIMITS =
      Map.of(
          "topology's", 3L, "own", 5L, "pooled", 6L, "burst", 12L, "untracked", 12L, "zero", 12L);

  private static final Experiment MAX_PENDING =
      run -> {
        var builder = new TopologyBuilder();
        builder.setSpout("topology's", ProbeSpout.counting(TUPLES));
        builder.setSpout("own", ProbeSpout.counting(TUPLES)).setMaxSpoutPending(5);
        builder.setSpout("zero", ProbeSpout.counting(TUPLES)).setMaxSpoutPending(0);
        builder.setSpout(
            "burst",
            new ProbeSpout("n")
                .once(
                    task ->
                        IntStream.range(0, TUPLES)
                            .forEach(n -> task.out().emit(new Values(n), n))));
        builder.setSpout(
            "untracked",
            new ProbeSpout("n").times(TUPLES, (task, n) -> task.out().emit(new Values(n))));
        builder
            .setSpout(
                "pooled",
                new ProbeSpout("n")
                    .times(
                        TUPLES,
                        (task, n) -> {
                          if (task.context().getThisTaskIndex() == 0) {
                            task.out().emit(new Values(n), n);
                          }
                        }))
            .setNumTasks(2);
        var held = new ArrayList<Tuple>();
        BoltDeclarer holder =
            ticking(
                builder.setBolt(
                    "holder",
                    new ProbeBolt()
                        .onTuple(
                            (task, tuple) -> {
                              held.add(tuple);
                              if (task.journal().signalled("release")) {
                                held.forEach(task.out()::ack);
                                held.clear();
                              }
                            })));
        builder.setSpout(
            "releaser",
            new ProbeSpout("n").after("release").once(task -> task.out().emit(new Values(0))));
        holder.shuffleGrouping("releaser");
        LIMITS.keySet().forEach(holder::shuffleGrouping);
        Map<String, Object> conf =
            twoWorkersOnCluster(
                run,
                Map.of(
                    Config.TOPOLOGY_MAX_SPOUT_PENDING, 3, Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS, 1));
        run.submit(
            builder,
            run.isCluster() ? with(conf, Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS, false) : conf);
        run.await(LIMITS.values().stream().mapToInt(Long::intValue).sum(), Delivery.KIND);
        awaitMoreTicks(run, 3);
        run.journal()
            .note(
                "while held",
                new TreeMap<>(
                    run.trace().deliveries().stream()
                        .collect(groupingBy(Delivery::source, counting()))));
        run.journal().signal("release");
        run.awaitOutcomes(5 * TUPLES);
      };

  /**
   * The bolt fails 7, acks 9 only after its timeout, and keeps "reset" alive for longer than that.
   */
  private static final Experiment TIMEOUTS =
      run -> {
        run.submit(
            pair(
                new ProbeSpout("n")
                    .after("prepared")
                    .once(
                        task -> {
                          task.journal().note("emitting");
                          IntStream.rangeClosed(1, 100)
                              .forEach(n -> task.out().emit(new Values(n), n));
                          task.out().emit(new Values("reset"), "reset");
                        })
                    .onFail((task, id) -> task.journal().signal("failed " + id)),
                new ProbeBolt()
                    .onPrepare(task -> task.journal().signal("prepared"))
                    .onTuple(PendingRules::delay)),
            twoWorkersOnCluster(
                run,
                Map.of(
                    Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS,
                    true,
                    Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS,
                    TIMEOUT_SECS)));
        run.await(
            "an outcome for \"reset\"",
            trace ->
                trace.kind("ack", "fail").events().stream()
                    .anyMatch(event -> event.detail(0).equals("reset")));
      };

  private static void delay(BoltTask task, Tuple tuple) {
    switch (tuple.getValue(0).toString()) {
      case "7" -> task.out().fail(tuple);
      case "9" ->
          task.inBackground(
              same -> {
                task.journal().awaitSignal("failed 9");
                task.out().ack(tuple);
                task.journal().signal("acked 9");
              });
      case "reset" ->
          task.inBackground(
              same -> {
                // This tuple was emitted with tuple 9, so without the resets both would have timed
                // out together.
                while (!task.journal().signalled("acked 9")
                    && Files.exists(task.journal().directory())) {
                  task.out().resetTimeout(tuple);
                  Thread.sleep(200);
                }
                Thread.sleep(500);
                task.out().ack(tuple);
              });
      default -> task.out().ack(tuple);
    }
  }

  @Rule(number = "6.8", title = "Max spout pending withholds nextTuple", onCluster = ACKING)
  void maxPending(EngineUnderTest engine) {
    Trace trace = engine.observe(MAX_PENDING);
    assertThat(trace.fact("while held")).isEqualTo(new TreeMap<>(LIMITS).toString());
    assertThat(trace.of("topology's").facts("ack"))
        .containsExactlyInAnyOrderElementsOf(numbers(TUPLES));
  }

  @Rule(
      number = "6.9",
      title = "By default a local run has no timeouts",
      onCluster = {CLUSTER_FORM, ACKING})
  void noTimeouts(EngineUnderTest engine) {
    assertThat(engine.observe(MAX_PENDING).kind("ack", "fail").events())
        .hasSize(5 * TUPLES)
        .extracting(Event::kind)
        .containsOnly("ack");
  }

  @Rule(number = "6.10", title = "A tree that is not acked in time fails", onCluster = ACKING)
  void timeout(EngineUnderTest engine) {
    Trace trace = engine.observe(TIMEOUTS);
    assertThat(trace.facts("fail")).containsExactly("7", "9");
    assertThat(trace.facts("ack"))
        .filteredOn(id -> !id.equals("reset"))
        .containsExactlyInAnyOrderElementsOf(
            IntStream.rangeClosed(1, 100)
                .filter(n -> n != 7 && n != 9)
                .mapToObj(Integer::toString)
                .toList());
    // Storm's timer and the spout's thread are not in step, hence the slack.
    assertThat(trace.kind("fail").events().get(1).millis() - trace.only("emitting").millis())
        .isGreaterThan(TIMEOUT_SECS * 1000L - 500);
    assertThat(trace.kind("open", "prepare").texts())
        .as("starts")
        .containsExactlyInAnyOrder("open", "prepare");
  }

  @Rule(number = "6.11", title = "A bolt can restart the clock", onCluster = ACKING)
  void reset(EngineUnderTest engine) {
    assertThat(engine.observe(TIMEOUTS).kind("ack", "fail").texts())
        .containsSubsequence("fail 9", "ack reset")
        .doesNotContain("fail reset");
  }
}
