package dev.landfall.conformance.internal.rules;

import static dev.landfall.conformance.internal.rules.Fixtures.assertRoutedAsOnStorm;
import static dev.landfall.conformance.internal.rules.Fixtures.numbers;
import static dev.landfall.conformance.internal.rules.Fixtures.pair;
import static dev.landfall.conformance.internal.rules.Fixtures.spoutOnly;
import static dev.landfall.conformance.internal.rules.Fixtures.ticking;
import static dev.landfall.conformance.internal.rules.Fixtures.untilOutcomes;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.internal.harness.EngineUnderTest;
import dev.landfall.conformance.internal.harness.Experiment;
import dev.landfall.conformance.internal.harness.Rule;
import dev.landfall.conformance.internal.probe.ProbeBolt;
import dev.landfall.conformance.internal.probe.ProbeSpout;
import dev.landfall.conformance.internal.probe.SpoutTask;
import dev.landfall.conformance.internal.probe.TraceWriter;
import dev.landfall.conformance.internal.trace.Trace;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.storm.Config;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Section 10: inputs that other Storm layers got wrong. */
@Execution(ExecutionMode.CONCURRENT)
class HardCaseRules {
  private static final int HANDED_OFF = 100_000;
  private static final int FLOOD_LIMIT = 3_000_000;
  private static final List<@Nullable Object> KEYS =
      Arrays.asList("a", "b", "c", -100, -100L, null);

  private static final Experiment KEYED =
      untilOutcomes(
          KEYS.size(),
          Map.of(),
          () -> {
            TopologyBuilder builder =
                spoutOnly(
                    new ProbeSpout("id", "v")
                        .times(
                            KEYS.size(),
                            (task, n) -> task.out().emit(new Values(KEYS.get(n), n), n)));
            builder
                .setBolt(
                    "swap",
                    new ProbeBolt("v", "id")
                        .stream("s1", "k", "v").stream("s2", "v", "k", "w")
                            .acking(
                                (task, tuple) -> {
                                  Object id = tuple.getValueByField("id");
                                  Object v = tuple.getValueByField("v");
                                  task.out().emit(tuple, new Values(v, id));
                                  task.out().emit("s1", tuple, new Values(id, v));
                                  task.out().emit("s2", tuple, new Values(v, id, "w"));
                                }),
                    3)
                .fieldsGrouping("spout", new Fields("id"));
            ProbeBolt sink =
                new ProbeBolt()
                    .acking(
                        (task, tuple) -> {
                          task.journal()
                              .record(
                                  "index",
                                  List.of(
                                      tuple.getValueByField("v"),
                                      task.context().getThisTaskIndex()));
                          task.journal()
                              .note(
                                  "shape",
                                  tuple.getSourceStreamId() + " " + tuple.getFields().toList());
                        });
            builder.setBolt("sink", sink, 3).fieldsGrouping("swap", new Fields("id"));
            builder
                .setBolt("join", sink, 3)
                .fieldsGrouping("swap", "s1", new Fields("k"))
                .fieldsGrouping("swap", "s2", new Fields("k"));
            builder.setBolt("seven", sink, 7).fieldsGrouping("spout", new Fields("id"));
            builder
                .setBolt("seven in two", sink, 2)
                .setNumTasks(7)
                .fieldsGrouping("spout", new Fields("id"));
            return builder;
          });

  /** Returns the indexes of the tasks that got each of the keys, in the order of the keys. */
  private static List<Integer> indexes(EngineUnderTest engine, String bolt) {
    return engine.observe(KEYED).of(bolt).kind("index").events().stream()
        .sorted(Comparator.comparing(event -> event.detail(0)))
        .map(event -> Integer.valueOf(event.detail(1)))
        .toList();
  }

  @Rule(number = "10.1", title = "A key is found by its place in the sender's stream")
  void movedKey(EngineUnderTest engine) {
    assertThat(indexes(engine, "sink")).containsExactly(2, 0, 1, 0, 1, 1);
    assertRoutedAsOnStorm(engine, KEYED, "swap");
    assertRoutedAsOnStorm(engine, KEYED, "sink");
  }

  @Rule(number = "10.2", title = "Equal keys of different streams meet")
  void joinedStreams(EngineUnderTest engine) {
    assertThat(indexes(engine, "join")).containsExactly(2, 2, 0, 0, 1, 1, 0, 0, 1, 1, 1, 1);
    assertThat(engine.observe(KEYED).of("join").facts("shape"))
        .containsOnly("s1 [k, v]", "s2 [v, k, w]");
    assertRoutedAsOnStorm(engine, KEYED, "join");
  }

  @Rule(number = "10.3", title = "Keys find tasks, whatever the executors")
  void sevenTasks(EngineUnderTest engine) {
    assertThat(indexes(engine, "seven")).containsExactly(2, 3, 4, 1, 4, 3);
    assertThat(indexes(engine, "seven in two")).containsExactly(2, 3, 4, 1, 4, 3);
  }

  @Rule(number = "10.4", title = "A reply reaches the task that asked")
  void replies(EngineUnderTest engine) {
    for (int ackers : List.of(1, 0)) {
      Trace trace =
          engine.run(
              run -> {
                TopologyBuilder builder = spoutOnly(ProbeSpout.counting(10));
                builder
                    .setBolt(
                        "hub",
                        new ProbeBolt("n", "asker")
                            .acking(
                                (task, tuple) -> {
                                  if (tuple.getSourceComponent().equals("spout")) {
                                    task.out()
                                        .emit(
                                            tuple,
                                            new Values(
                                                tuple.getValue(0), task.context().getThisTaskId()));
                                  } else {
                                    task.journal().record("reply", tuple.getValues());
                                  }
                                }),
                        3)
                    .allGrouping("spout")
                    .directGrouping("worker");
                builder
                    .setBolt(
                        "worker",
                        new ProbeBolt("n", "asker")
                            .acking(
                                (task, tuple) ->
                                    task.out()
                                        .emitDirect(
                                            tuple.getSourceTask(),
                                            tuple,
                                            new ArrayList<>(tuple.getValues()))),
                        2)
                    .shuffleGrouping("hub");
                run.submit(builder, Map.of(Config.TOPOLOGY_ACKER_EXECUTORS, ackers));
                run.await(30, "reply");
                run.awaitOutcomes(10);
              });
      assertThat(trace.kind("reply").byTask())
          .as("replies with %d ackers", ackers)
          .hasSize(3)
          .allSatisfy(
              (hub, replies) ->
                  assertThat(replies.texts())
                      .containsExactlyInAnyOrderElementsOf(
                          numbers(10).stream().map(n -> "reply " + n + " " + hub).toList()));
      assertThat(trace.facts("ack")).containsExactlyInAnyOrderElementsOf(numbers(10));
    }
  }

  @Rule(number = "10.5", title = "A bolt's own threads may emit and ack")
  void ownThreads(EngineUnderTest engine) {
    var acked = new SeenNumbers("acked");
    var arrived = new SeenNumbers("arrived");
    var pool = new AtomicReference<ExecutorService>();
    Trace trace =
        engine.run(
            run -> {
              TopologyBuilder builder =
                  pair(
                      ProbeSpout.counting(HANDED_OFF)
                          .onAck((task, id) -> acked.add((Integer) id, task.journal())),
                      new ProbeBolt("n", "text")
                          .quiet()
                          .onPrepare(task -> pool.set(daemonPool()))
                          .onTuple(
                              (task, tuple) ->
                                  requireNonNull(pool.get())
                                      .execute(
                                          () -> {
                                            task.out()
                                                .emit(
                                                    tuple,
                                                    new Values(
                                                        tuple.getValue(0),
                                                        "#" + tuple.getValue(0)));
                                            task.out().ack(tuple);
                                          })));
              builder
                  .setBolt(
                      "sink",
                      new ProbeBolt()
                          .quiet()
                          .acking(
                              (task, tuple) -> {
                                if (tuple.getString(1).equals("#" + tuple.getValue(0))) {
                                  arrived.add(tuple.getInteger(0), task.journal());
                                }
                              }))
                  .shuffleGrouping("bolt");
              run.submit(builder);
              run.await(1, "acked");
            });
    assertThat(trace.kind("arrived", "acked", "repeated", "fail").texts())
        .containsExactly("arrived " + HANDED_OFF, "acked " + HANDED_OFF);
  }

  private static ExecutorService daemonPool() {
    return Executors.newFixedThreadPool(
        10,
        work -> {
          var thread = new Thread(work);
          thread.setDaemon(true);
          return thread;
        });
  }

  /**
   * Counts within a task the numbers that it has seen, because an event for each would take too
   * long.
   */
  private static final class SeenNumbers implements Serializable {
    private final String kind;
    private final BitSet seen = new BitSet();
    private int count;

    SeenNumbers(String kind) {
      this.kind = kind;
    }

    void add(int number, TraceWriter journal) {
      if (seen.get(number)) {
        journal.note("repeated", kind + " " + number);
      }
      seen.set(number);
      if (++count == HANDED_OFF) {
        journal.note(kind, seen.cardinality());
      }
    }
  }

  @Rule(number = "10.6", title = "A cycle survives a pause")
  void pausedCycle(EngineUnderTest engine) {
    int roots = 20;
    Trace trace =
        engine.run(
            untilOutcomes(
                roots,
                Map.of(),
                () -> {
                  TopologyBuilder builder =
                      spoutOnly(
                          new ProbeSpout("n", "lap")
                              .times(roots, (task, n) -> task.out().emit(new Values(n, 0), n)));
                  builder
                      .setBolt(
                          "a",
                          new ProbeBolt("n", "lap")
                              .acking(
                                  (task, tuple) -> {
                                    if (tuple.getValues().equals(List.of(0, 2))) {
                                      Thread.sleep(5000);
                                    }
                                    if (tuple.getInteger(1) < 5) {
                                      task.out()
                                          .emit(
                                              tuple,
                                              new Values(
                                                  tuple.getValue(0), tuple.getInteger(1) + 1));
                                    }
                                  }))
                      .shuffleGrouping("spout")
                      .shuffleGrouping("b");
                  builder.setBolt("b", new ProbeBolt("n", "lap").forwarding()).shuffleGrouping("a");
                  return builder;
                }));
    assertThat(trace.facts("ack")).containsExactlyInAnyOrderElementsOf(numbers(roots));
    for (String n : numbers(roots)) {
      assertThat(trace.of("b").received())
          .filteredOn(text -> text.startsWith(n + " "))
          .containsExactly(n + " 1", n + " 2", n + " 3", n + " 4", n + " 5");
      assertThat(trace.texts()).containsSubsequence("execute b 3 default " + n + " 5", "ack " + n);
    }
  }

  @Rule(number = "10.7", title = "A full queue holds back the spout, and ticks resume")
  void fullQueue(EngineUnderTest engine) {
    Trace trace =
        engine.run(
            run -> {
              var sent = new AtomicInteger();
              TopologyBuilder builder =
                  spoutOnly(new ProbeSpout("n").always(task -> flood(task, sent)));
              ticking(builder.setBolt("held back", new ProbeBolt("n").quiet().forwarding()))
                  .shuffleGrouping("spout");
              ticking(
                      builder.setBolt(
                          "blocked",
                          new ProbeBolt()
                              .quiet()
                              .acking(
                                  (task, tuple) -> {
                                    if (tuple.getInteger(0) == 0) {
                                      Thread.sleep(10_000);
                                      task.journal().note("unblocked");
                                      task.journal().signal("unblocked");
                                    }
                                  })))
                  .shuffleGrouping("held back");
              run.submit(builder);
              run.await(1, "unblocked");
              run.await(1, "flood ended");
              for (String bolt : List.of("held back", "blocked")) {
                run.await(
                    "two more ticks for " + bolt,
                    now -> {
                      long unblocked = now.only("unblocked").millis();
                      return now.of(bolt)
                              .kind("tick")
                              .where(tick -> tick.millis() > unblocked + 500)
                              .size()
                          >= 2;
                    });
              }
            });
    assertThat(Integer.parseInt(trace.fact("flood ended")))
        .as("tuples emitted at a blocked bolt")
        .isLessThan(FLOOD_LIMIT);
    assertThat(trace.of("held back").kind("prepare", "tick").threads()).hasSize(1);
    assertThat(trace.of("blocked").kind("unblocked", "tick").threads()).hasSize(1);
  }

  @Rule(number = "10.8", title = "A full queue in a cycle holds back the spout")
  void fullQueueInACycle(EngineUnderTest engine) {
    Trace trace =
        engine.run(
            run -> {
              var sent = new AtomicInteger();
              TopologyBuilder builder =
                  spoutOnly(new ProbeSpout("n").always(task -> flood(task, sent)));
              // From this spout the cycle is entered at "blocked", which makes the flooded edge the
              // feedback edge.
              builder.setSpout("control", new ProbeSpout("n"));
              builder
                  .setBolt("relay", new ProbeBolt("n").quiet().forwarding())
                  .shuffleGrouping("spout")
                  .shuffleGrouping("blocked");
              builder
                  .setBolt(
                      "blocked",
                      new ProbeBolt("n")
                          .quiet()
                          .acking(
                              (task, tuple) -> {
                                if (tuple.getInteger(0) == 0) {
                                  Thread.sleep(5000);
                                  task.journal().signal("unblocked");
                                }
                              }))
                  .shuffleGrouping("relay")
                  .shuffleGrouping("control");
              run.submit(builder);
              run.await(1, "flood ended");
            });
    assertThat(Integer.parseInt(trace.fact("flood ended")))
        .as("tuples emitted at a blocked bolt")
        .isLessThan(FLOOD_LIMIT);
  }

  /** Emits until the bolt is unblocked or the limit is reached; {@code sent} is then negative. */
  private static void flood(SpoutTask task, AtomicInteger sent) {
    int count = sent.get();
    if (count < 0) {
      return;
    }
    if (count == FLOOD_LIMIT || (count % 1000 == 0 && task.journal().signalled("unblocked"))) {
      task.journal().note("flood ended", sent.getAndSet(-1));
    } else {
      task.out().emit(new Values(sent.getAndIncrement()));
    }
  }
}
