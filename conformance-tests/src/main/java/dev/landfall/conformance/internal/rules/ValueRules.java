package dev.landfall.conformance.internal.rules;

import static dev.landfall.conformance.internal.harness.ClusterPath.CLUSTER_FORM;
import static dev.landfall.conformance.internal.harness.ClusterPath.SEVERAL_WORKERS;
import static dev.landfall.conformance.internal.harness.ClusterPath.TRANSPORT;
import static dev.landfall.conformance.internal.harness.ClusterPath.WORKER_PROCESS;
import static dev.landfall.conformance.internal.rules.Fixtures.IAE;
import static dev.landfall.conformance.internal.rules.Fixtures.TWO_WORKERS;
import static dev.landfall.conformance.internal.rules.Fixtures.numbers;
import static dev.landfall.conformance.internal.rules.Fixtures.pair;
import static dev.landfall.conformance.internal.rules.Fixtures.spoutOnly;
import static dev.landfall.conformance.internal.rules.Fixtures.untilOutcomes;
import static dev.landfall.conformance.internal.rules.Fixtures.with;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.Difference;
import dev.landfall.conformance.internal.harness.EngineUnderTest;
import dev.landfall.conformance.internal.harness.Experiment;
import dev.landfall.conformance.internal.harness.Rule;
import dev.landfall.conformance.internal.probe.BoltTask;
import dev.landfall.conformance.internal.probe.ProbeBolt;
import dev.landfall.conformance.internal.probe.ProbeSpout;
import dev.landfall.conformance.internal.probe.SpoutTask;
import dev.landfall.conformance.internal.probe.Step;
import dev.landfall.conformance.internal.probe.TraceWriter;
import dev.landfall.conformance.internal.trace.Trace;
import dev.landfall.conformance.internal.trace.ValueText;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Date;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.storm.Config;
import org.apache.storm.state.KeyValueState;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.topology.base.BaseStatefulBolt;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Section 5: values and Kryo. */
@Execution(ExecutionMode.CONCURRENT)
@SuppressWarnings("JavaUtilDate") // Users' tuples have such values.
class ValueRules {
  private static final Experiment ONE_WORKER =
      run -> {
        TopologyBuilder builder =
            pair(
                new ProbeSpout("object", "word")
                    .once(
                        task -> {
                          var values = new Values(new Object(), "before");
                          task.journal().note("sent", System.identityHashCode(values.get(0)));
                          task.out().emit(values, 0);
                          values.set(1, "after");
                          task.journal().signal("changed");
                        }),
                new ProbeBolt("tuple")
                    .acking(
                        (task, tuple) -> {
                          task.journal().awaitSignal("changed");
                          task.journal()
                              .note("received", System.identityHashCode(tuple.getValue(0)));
                          task.journal().note("word", tuple.getStringByField("word"));
                          task.journal().attempt("write", () -> tuple.getValues().set(1, "again"));
                          task.journal().note("static", SetByMain.VALUE);
                          task.out().emit(tuple, new Values(tuple));
                          task.out().emit(tuple, new Values(tuple));
                        }));
        var previous = new AtomicReference<Tuple>();
        builder
            .setBolt(
                "tail",
                new ProbeBolt()
                    .quiet()
                    .acking(
                        (task, tuple) -> {
                          task.journal()
                              .note("inner", ((Tuple) tuple.getValue(0)).getSourceComponent());
                          task.journal()
                              .note(
                                  "equal",
                                  List.of(
                                      tuple.equals(previous.getAndSet(tuple)),
                                      tuple.equals(previous.get())));
                        }))
            .shuffleGrouping("bolt");
        run.process().call(() -> SetByMain.VALUE.getAndSet("from main"));
        run.submit(builder);
        run.awaitOutcomes(1);
      };

  private static final Experiment STRICT_KRYO =
      run -> {
        var conf = new Config();
        conf.setNumWorkers(2);
        conf.registerSerialization(KryoValues.Plain.class);
        conf.registerSerialization(KryoValues.Stamped.class, KryoValues.Stamping.class);
        conf.registerDecorator(KryoValues.Decorator.class);
        if (run.isCluster()) {
          conf.setSkipMissingKryoRegistrations(true);
        }
        TopologyBuilder builder =
            sending(
                task -> {
                  sendUnregistered(task);
                  var shared = new ArrayList<>(List.of("before"));
                  send(
                      task,
                      "built in",
                      1,
                      2L,
                      3.5,
                      true,
                      "text",
                      new byte[] {1},
                      new HashMap<>(Map.of("k", 1)),
                      new HashSet<>(Set.of(2)),
                      BigInteger.TEN,
                      new Values(3));
                  send(
                      task,
                      "registered",
                      new KryoValues.Plain().holding("a"),
                      new KryoValues.Stamped().holding("b"),
                      new KryoValues.OfComponent().holding("c"),
                      new KryoValues.Decorated().holding("d"),
                      new KryoValues.OfService().holding("e"));
                  send(task, "shared", shared, shared);
                  shared.set(0, "after");
                });
        builder.setBolt("unconnected", new Registering());
        run.submit(builder, conf);
        run.awaitOutcomes(1);
      };

  /** The one static that a rule touches, because statics are its subject. */
  private static final class SetByMain {
    static final AtomicReference<String> VALUE = new AtomicReference<>("unset");
  }

  /**
   * Returns a spout and a bolt. With two workers, the bolt (task 3) and the spout (task 4) are in
   * different workers.
   */
  private static TopologyBuilder sending(Step<SpoutTask> sends) {
    return pair(
        new ProbeSpout("name", "values")
            .once(
                task -> {
                  sends.run(task);
                  task.out().emit(new Values("last", new Values()), "last");
                }),
        new ProbeBolt()
            .quiet()
            .acking(
                (task, tuple) -> {
                  List<?> values = (List<?>) tuple.getValue(1);
                  task.journal()
                      .record(
                          "got " + tuple.getString(0),
                          values.stream().map(ValueText::typed).toList());
                  task.journal()
                      .note(
                          "objects in " + tuple.getString(0),
                          values.stream().map(System::identityHashCode).distinct().count());
                }));
  }

  private static void send(SpoutTask task, String name, Object... values) {
    task.journal().attemptTo(name, () -> task.out().emit(new Values(name, new Values(values))));
  }

  private static void sendUnregistered(SpoutTask task) {
    send(task, "unregistered", new KryoValues.Unregistered("x"));
    send(task, "unregistered", TimeUnit.DAYS);
    send(task, "unregistered", new Date(0));
  }

  @Rule(number = "5.1", title = "Within a worker values pass by reference")
  void byReference(EngineUnderTest engine) {
    Trace trace = engine.observe(ONE_WORKER);
    assertThat(trace.fact("received")).isEqualTo(trace.fact("sent"));
    assertThat(trace.fact("word")).isEqualTo("after");
    assertThat(trace.facts("inner")).containsExactly("spout", "spout");
  }

  @Rule(
      number = "5.2",
      title = "A tuple is read-only and equal only to itself",
      onCluster = CLUSTER_FORM)
  void tuples(EngineUnderTest engine) {
    Trace trace = engine.observe(ONE_WORKER);
    assertThat(trace.fact("write"))
        .isEqualTo(engine.isCluster() ? "after" : "UnsupportedOperationException");
    assertThat(trace.facts("equal")).containsExactly("[false, true]", "[false, true]");
  }

  @Rule(number = "5.3", title = "Tasks see the statics of main", onCluster = CLUSTER_FORM)
  void statics(EngineUnderTest engine) {
    assertThat(engine.observe(ONE_WORKER).fact("static"))
        .isEqualTo(engine.isCluster() ? "unset" : "from main");
  }

  @Rule(
      number = "5.4",
      title = "Between workers Kryo copies inside emit",
      onCluster = SEVERAL_WORKERS)
  void copied(EngineUnderTest engine) {
    Trace trace = engine.observe(STRICT_KRYO);
    assertThat(trace.only("got shared").details())
        .containsExactly("ArrayList [before]", "ArrayList [before]");
    assertThat(trace.fact("objects in shared")).isEqualTo("2");
    assertThat(trace.facts("unregistered")).containsExactly(IAE, IAE, IAE);
    assertThat(trace.kind("got unregistered").events()).isEmpty();
  }

  @Rule(number = "5.5", title = "Common types need no registration", onCluster = SEVERAL_WORKERS)
  void builtIn(EngineUnderTest engine) {
    assertThat(engine.observe(STRICT_KRYO).only("got built in").details())
        .containsExactly(
            "Integer 1",
            "Long 2",
            "Double 3.5",
            "Boolean true",
            "String text",
            "byte[] [1]",
            "HashMap {k=Integer 1}",
            "HashSet [2]",
            "BigInteger 10",
            "Values [3]");
  }

  @Rule(
      number = "5.6",
      title = "Registrations come from conf, components and services",
      onCluster = {CLUSTER_FORM, WORKER_PROCESS})
  void registered(EngineUnderTest engine) {
    assertThat(engine.observe(STRICT_KRYO).only("got registered").details())
        .containsExactly(
            "Plain Plain(a)",
            "Stamped Stamped(b stamped)",
            "OfComponent OfComponent(c)",
            "Decorated Decorated(d)",
            "OfService OfService(e)");
  }

  @Rule(number = "5.7", title = "Java serialization is an optional fallback")
  void fallback(EngineUnderTest engine) {
    Trace trace =
        engine.run(
            untilOutcomes(
                1,
                with(TWO_WORKERS, Config.TOPOLOGY_FALL_BACK_ON_JAVA_SERIALIZATION, true),
                () -> sending(ValueRules::sendUnregistered)));
    assertThat(trace.facts("got unregistered"))
        .containsExactly(
            "Unregistered Unregistered[content=x]", "TimeUnit DAYS", ValueText.typed(new Date(0)));
  }

  @Rule(number = "5.8", title = "Local tuples can be serialized as a check")
  void alwaysTry(EngineUnderTest engine) {
    Trace trace =
        engine.run(
            untilOutcomes(
                1,
                Map.of(Config.TOPOLOGY_TESTING_ALWAYS_TRY_SERIALIZE, true),
                () ->
                    sending(
                        task -> {
                          sendUnregistered(task);
                          var shared = new ArrayList<>(List.of("x"));
                          send(task, "shared", shared, shared);
                        })));
    assertThat(trace.facts("unregistered")).containsExactly(IAE, IAE, IAE);
    assertThat(trace.fact("objects in shared")).isEqualTo("1");
  }

  @Rule(
      number = "5.9",
      title = "A stateful bolt fails on two workers",
      unless = Difference.STATE_ACROSS_WORKERS,
      onCluster = SEVERAL_WORKERS)
  void stateAcrossWorkers(EngineUnderTest engine) {
    TopologyBuilder builder = spoutOnly(ProbeSpout.counting(3));
    builder.setBolt("bolt", new Summing(), 2).allGrouping("spout");
    if (engine.claims(Difference.STATE_ACROSS_WORKERS)) {
      Trace trace = engine.run(untilOutcomes(3, TWO_WORKERS, () -> builder));
      assertThat(trace.facts("ack")).containsExactlyInAnyOrderElementsOf(numbers(3));
      // The builder's $checkpointspout is task 1, before the two ackers.
      assertThat(trace.of("bolt").tasks()).containsExactly(4, 5);
      assertThat(trace.of("bolt").byTask().values())
          .allSatisfy(task -> assertThat(task.facts("sum")).containsExactly("0", "1", "3"));
    } else {
      Trace trace = engine.runAlone(0, CrashRules.crashing(builder, TWO_WORKERS));
      assertThat(trace.fact("status")).isEqualTo("1");
      assertThat(trace.fact("output"))
          .contains("Class is not registered: org.apache.storm.spout.CheckPointState");
    }
  }

  @Rule(number = "5.10", title = "Large tuples arrive whole and in order", onCluster = TRANSPORT)
  void large(EngineUnderTest engine) {
    List<Integer> sizes = List.of(10_000_000, 10, 600_000, 1_000_000, 0, 400_000);
    TopologyBuilder builder =
        spoutOnly(
            new ProbeSpout("noise")
                .once(
                    task ->
                        sizes.forEach(
                            size -> task.out().emit(new Values((Object) noise(size)), size))));
    ProbeBolt bolt =
        new ProbeBolt()
            .quiet()
            .acking(
                (task, tuple) -> task.journal().note("hash", Arrays.hashCode(tuple.getBinary(0))));
    // Tasks alternate between the workers. So one copy of the broadcast, and the tuples for either
    // "first" or "second", leave the spout's worker.
    builder.setBolt("all", bolt, 2).allGrouping("spout");
    builder.setBolt("first", bolt).globalGrouping("spout");
    builder.setBolt("second", bolt).shuffleGrouping("spout");
    Trace trace = engine.run(untilOutcomes(sizes.size(), TWO_WORKERS, () -> builder));
    List<String> sent = sizes.stream().map(size -> "" + Arrays.hashCode(noise(size))).toList();
    assertThat(trace.kind("hash").byTask().values())
        .hasSize(4)
        .allSatisfy(task -> assertThat(task.facts("hash")).isEqualTo(sent));
  }

  private static byte[] noise(int size) {
    byte[] bytes = new byte[size];
    new Random(size).nextBytes(bytes);
    return bytes;
  }

  /** Only a component's own conf can register classes; the builder refuses to. */
  private static final class Registering extends BaseBasicBolt {
    @Override
    public Map<String, Object> getComponentConfiguration() {
      return Map.of(
          Config.TOPOLOGY_KRYO_REGISTER,
          List.of(KryoValues.OfComponent.class.getName(), "no.such.Class"));
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}

    @Override
    public void execute(Tuple tuple, BasicOutputCollector collector) {}
  }

  private static final class Summing extends BaseStatefulBolt<KeyValueState<String, Integer>> {
    private transient @Nullable BoltTask task;
    private transient @Nullable KeyValueState<String, Integer> state;

    @Override
    public void prepare(
        Map<String, Object> conf, TopologyContext context, OutputCollector collector) {
      task = new BoltTask(conf, context, collector, TraceWriter.of(conf, context));
    }

    @Override
    public void initState(KeyValueState<String, Integer> state) {
      this.state = state;
    }

    @Override
    public void execute(Tuple tuple) {
      requireNonNull(state).put("sum", state.get("sum", 0) + tuple.getInteger(0));
      requireNonNull(task).journal().note("sum", state.get("sum"));
      task.out().ack(tuple);
    }
  }
}
