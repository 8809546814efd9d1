package dev.landfall.conformance.internal.rules;

import static dev.landfall.conformance.internal.harness.ClusterPath.WORKER_PROCESS;
import static dev.landfall.conformance.internal.rules.Fixtures.TWO_WORKERS;
import static dev.landfall.conformance.internal.rules.Fixtures.numbers;
import static dev.landfall.conformance.internal.rules.Fixtures.pair;
import static dev.landfall.conformance.internal.rules.Fixtures.spoutOnly;
import static dev.landfall.conformance.internal.rules.Fixtures.untilOutcomes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.internal.harness.EngineUnderTest;
import dev.landfall.conformance.internal.harness.Experiment;
import dev.landfall.conformance.internal.harness.Rule;
import dev.landfall.conformance.internal.probe.ProbeBolt;
import dev.landfall.conformance.internal.probe.ProbeSpout;
import dev.landfall.conformance.internal.probe.ProbeSum;
import dev.landfall.conformance.internal.probe.ProbeWindow;
import dev.landfall.conformance.internal.probe.SerializingStateProvider;
import dev.landfall.conformance.internal.probe.TupleKeepingBolts;
import dev.landfall.conformance.internal.trace.Delivery;
import dev.landfall.conformance.internal.trace.Trace;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.storm.Config;
import org.apache.storm.bolt.JoinBolt;
import org.apache.storm.state.DefaultStateSerializer;
import org.apache.storm.streams.Pair;
import org.apache.storm.streams.StreamBuilder;
import org.apache.storm.streams.operations.mappers.ValueMapper;
import org.apache.storm.streams.windowing.TumblingWindows;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.topology.IWindowedBolt;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseWindowedBolt.Count;
import org.apache.storm.topology.base.BaseWindowedBolt.Duration;
import org.apache.storm.tuple.MessageId;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.TupleImpl;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Section 15: windows, state, and the libraries that build on them. */
@Execution(ExecutionMode.CONCURRENT)
class WindowRules {
  private static final Map<String, Object> SERIALIZED_STATE =
      Map.of(
          Config.TOPOLOGY_STATE_PROVIDER,
          SerializingStateProvider.class.getName(),
          Config.TOPOLOGY_STATE_CHECKPOINT_INTERVAL,
          200);

  /** The tuple is not tracked, so that its bytes have no random id. */
  private static final Experiment TUPLE_IN_STATE =
      run -> {
        run.submit(
            pair(
                new ProbeSpout("word").once(task -> task.out().emit(new Values("tide"))),
                new ProbeBolt()
                    .acking(
                        (task, tuple) -> {
                          var serializer =
                              new DefaultStateSerializer<List<Object>>(task.conf(), task.context());
                          byte[] bytes =
                              serializer.serialize(
                                  new Values(
                                      new KryoValues.Unregistered("kept"),
                                      tuple,
                                      Optional.of("text")));
                          task.journal().note("bytes", HexFormat.of().formatHex(bytes));
                          List<Object> back = serializer.deserialize(bytes);
                          task.journal()
                              .note(
                                  "read back",
                                  back.get(0) + " " + ((Tuple) back.get(1)).getValues());
                        })));
        run.await(1, "read back");
      };

  private static TopologyBuilder windowed(IRichSpout spout, IWindowedBolt bolt) {
    TopologyBuilder builder = spoutOnly(spout);
    builder.setBolt("bolt", bolt).shuffleGrouping("spout");
    return builder;
  }

  private static ProbeSpout rows(List<Values> rows, String... fields) {
    return new ProbeSpout(fields)
        .once(task -> rows.forEach(row -> task.out().emit(row, row.get(0))));
  }

  @Rule(number = "15.1", title = "A count window slides, and acks what leaves it")
  void byCount(EngineUnderTest engine) {
    Trace trace =
        engine.run(
            run -> {
              run.submit(
                  windowed(
                      ProbeSpout.counting(9),
                      new ProbeWindow().withWindow(Count.of(4), Count.of(2))));
              run.await(4, "window");
              run.awaitOutcomes(4);
            });
    assertThat(trace.facts("window"))
        .containsExactly("[0, 1]", "[0, 1, 2, 3]", "[2, 3, 4, 5]", "[4, 5, 6, 7]");
    assertThat(trace.facts("ack")).isEqualTo(numbers(4));
  }

  @Rule(number = "15.2", title = "A time window closes and acks with no further input")
  void byProcessingTime(EngineUnderTest engine) {
    Trace trace =
        engine.run(
            untilOutcomes(
                6,
                Map.of(),
                () ->
                    windowed(
                        ProbeSpout.counting(6),
                        new ProbeWindow().withTumblingWindow(Duration.of(500)))));
    assertThat(String.join(" ", trace.facts("window")).replaceAll("[\\[\\],]", "").split(" +", -1))
        .containsExactlyElementsOf(numbers(6));
    assertThat(trace.facts("ack")).isEqualTo(numbers(6));
  }

  @Rule(
      number = "15.3",
      title = "Event time windows follow the watermark, and late tuples go to their stream")
  void byEventTime(EngineUnderTest engine) {
    Trace trace =
        engine.run(
            run -> {
              // No tuple is older than the lag allows, so a watermark between two of them changes
              // nothing.
              ProbeSpout spout =
                  new ProbeSpout("time")
                      .times(
                          2,
                          (task, call) -> {
                            if (call == 1) {
                              task.journal().awaitSignal("straggle");
                            }
                            for (long time :
                                call == 0
                                    ? List.of(1100, 1900, 1500, 2000, 2001, 3000, 2600, 3700)
                                    : List.of(1200)) {
                              task.out().emit(new Values(time));
                            }
                          });
              TopologyBuilder builder =
                  windowed(
                      spout,
                      new ProbeWindow()
                          .withTumblingWindow(Duration.of(1000))
                          .withTimestampField("time")
                          .withLag(Duration.of(600))
                          .withWatermarkInterval(Duration.of(100))
                          .withLateTupleStream("late"));
              builder
                  .setBolt(
                      "late",
                      new ProbeBolt()
                          .quiet()
                          .acking(
                              (task, tuple) ->
                                  task.journal()
                                      .note("late", ((Tuple) tuple.getValue(0)).getValue(0))))
                  .shuffleGrouping("bolt", "late");

              run.submit(builder);
              run.await(2, "window");
              run.journal().signal("straggle");
              run.await(1, "late");
            });
    assertThat(trace.facts("window"))
        .containsExactly("[1100, 1900, 1500, 2000]", "[2001, 3000, 2600]");
    assertThat(trace.facts("late")).containsExactly("1200");
  }

  @Rule(number = "15.4", title = "A stateful bolt's acks wait for its checkpoint")
  void stateful(EngineUnderTest engine) {
    Trace trace =
        engine.run(
            untilOutcomes(
                5,
                Map.of(Config.TOPOLOGY_STATE_CHECKPOINT_INTERVAL, 200),
                () -> {
                  TopologyBuilder builder = spoutOnly(ProbeSpout.counting(5));
                  builder.setBolt("bolt", new ProbeSum()).shuffleGrouping("spout");
                  return builder;
                }));
    assertThat(trace.of("bolt").kind("prepare", "initState", "sum").texts())
        .containsExactly("prepare", "initState 0", "sum 0", "sum 1", "sum 3", "sum 6", "sum 10");
    assertThat(trace.texts())
        .containsSubsequence("sum 10", "prePrepare 10", "preCommit 10", "ack 4");
    assertThat(trace.kind("fail").events()).isEmpty();
  }

  @Rule(number = "15.5", title = "JoinBolt joins the streams of a window")
  void join(EngineUnderTest engine) {
    Trace trace =
        engine.run(
            run -> {
              var builder = new TopologyBuilder();
              builder.setSpout(
                  "names",
                  rows(
                      List.of(new Values(1, "ayr"), new Values(2, "bude"), new Values(3, "cley")),
                      "id",
                      "name"));
              builder.setSpout(
                  "sizes",
                  rows(
                      List.of(new Values(3, 30), new Values(1, 10), new Values(4, 40)),
                      "id",
                      "size"));
              builder
                  .setBolt(
                      "join",
                      new JoinBolt("names", "id")
                          .leftJoin("sizes", "id", "names")
                          .select("name,size")
                          .withTumblingWindow(Count.of(6)))
                  .globalGrouping("names")
                  .globalGrouping("sizes");
              builder.setBolt("sink", new ProbeBolt()).shuffleGrouping("join");
              run.submit(builder, TWO_WORKERS);
              run.await(3, Delivery.KIND);
            });
    assertThat(trace.of("sink").received())
        .containsExactlyInAnyOrder("ayr 10", "bude null", "cley 30");
  }

  @Rule(number = "15.6", title = "The Streams API groups, windows and keeps state")
  void streams(EngineUnderTest engine) {
    Trace trace =
        engine.run(
            run -> {
              var builder = new StreamBuilder();
              builder
                  .newStream(
                      ProbeSpout.emitting(
                          "line", List.of("the tide", "the bay", "the bay", "a tide")),
                      new ValueMapper<String>(0))
                  .window(TumblingWindows.of(Count.of(2)))
                  .flatMap(line -> List.of(line.split(" ", -1)))
                  .mapToPair(word -> Pair.of(word, 1))
                  .countByKey()
                  .updateStateByKey(0L, Long::sum)
                  .toPairStream()
                  .to(new ProbeBolt());
              run.submit(
                  builder.build(), Map.of(Config.TOPOLOGY_STATE_CHECKPOINT_INTERVAL, 200), null);
              run.await(7, Delivery.KIND);
            });
    assertThat(trace.received())
        .containsExactlyInAnyOrder("the 2", "tide 1", "bay 1", "the 3", "bay 2", "a 1", "tide 2");
  }

  @Rule(
      number = "15.7",
      title = "A persistent window stores its tuples as state",
      onCluster = WORKER_PROCESS)
  void persistent(EngineUnderTest engine) {
    var script =
        new TupleKeepingBolts.Script(
            List.of(),
            List.of(),
            task -> {},
            (task, tuples) ->
                task.journal()
                    .note("window", tuples.stream().map(tuple -> tuple.getValue(0)).toList()));
    TopologyBuilder builder = spoutOnly(ProbeSpout.counting(4));
    builder.setBolt("bolt", new TupleKeepingBolts.Persistent(script)).shuffleGrouping("spout");
    Trace trace = engine.run(untilOutcomes(4, SERIALIZED_STATE, () -> builder));

    assertThat(trace.facts("window")).containsExactly("[0]", "[0, 1]", "[1, 2]", "[2, 3]");
    assertThat(trace.facts("ack")).containsExactlyInAnyOrderElementsOf(numbers(4));
  }

  @Rule(number = "15.8", title = "State holds a tuple in Storm's bytes", onCluster = WORKER_PROCESS)
  void tuplesInState(EngineUnderTest engine) {
    Trace trace = engine.observe(TUPLE_IN_STATE);

    assertThat(trace.fact("bytes")).isEqualTo(engine.observeOnStorm(TUPLE_IN_STATE).fact("bytes"));
    assertThat(trace.fact("read back")).isEqualTo("Unregistered[content=kept] [tide]");
  }

  @Rule(number = "15.9", title = "A tuple of an earlier run may be anchored to and acked")
  void foreignRoots(EngineUnderTest engine) {
    TopologyBuilder builder =
        pair(
            ProbeSpout.counting(3),
            new ProbeBolt("n")
                .acking(
                    (task, tuple) -> {
                      for (long root : List.of(-1L, 0L, 1L << 44, Long.MAX_VALUE)) {
                        var restored =
                            new TupleImpl(
                                tuple.getContext(),
                                tuple.getValues(),
                                "spout",
                                tuple.getSourceTask(),
                                "default",
                                MessageId.makeRootId(root, 7));
                        task.out().emit(List.of(restored, tuple), tuple.getValues());
                        task.out().resetTimeout(restored);
                        task.out().ack(restored);
                      }
                    }));
    builder.setBolt("next", new ProbeBolt()).shuffleGrouping("bolt");
    Trace trace = engine.run(untilOutcomes(3, Map.of(), () -> builder));

    assertThat(trace.facts("ack")).containsExactlyInAnyOrderElementsOf(numbers(3));
    assertThat(trace.of("next").received()).hasSize(12);
  }
}
