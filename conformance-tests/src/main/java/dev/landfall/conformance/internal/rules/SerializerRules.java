package dev.landfall.conformance.internal.rules;

import static dev.landfall.conformance.internal.harness.ClusterPath.SEVERAL_WORKERS;
import static dev.landfall.conformance.internal.rules.Fixtures.numbers;
import static dev.landfall.conformance.internal.rules.Fixtures.pair;
import static dev.landfall.conformance.internal.rules.Fixtures.spoutOnly;
import static dev.landfall.conformance.internal.rules.Fixtures.untilOutcomes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.Difference;
import dev.landfall.conformance.internal.harness.EngineUnderTest;
import dev.landfall.conformance.internal.harness.Rule;
import dev.landfall.conformance.internal.probe.KryoSetup;
import dev.landfall.conformance.internal.probe.Payload;
import dev.landfall.conformance.internal.probe.ProbeBolt;
import dev.landfall.conformance.internal.probe.ProbeSpout;
import dev.landfall.conformance.internal.requests.Request;
import dev.landfall.conformance.internal.trace.Trace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.MessageId;
import org.apache.storm.tuple.TupleImpl;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Section 5: the topology's own serializers. */
@Execution(ExecutionMode.CONCURRENT)
class SerializerRules {
  private static final int COUNT = 200;

  /**
   * Returns a spout that emits all texts in one call, so that an engine may put them in one batch.
   */
  private static ProbeSpout payloads(List<String> texts) {
    return new ProbeSpout("payload")
        .once(task -> texts.forEach(text -> task.out().emit(new Values(new Payload(text)), text)));
  }

  private static ProbeBolt reader() {
    return new ProbeBolt()
        .quiet()
        .acking((task, tuple) -> task.journal().note("text", ((Payload) tuple.getValue(0)).text()));
  }

  private static Config twoWorkers(KryoSetup kryoSetup) {
    Config conf = kryoSetup.conf();
    conf.setNumWorkers(2);
    return conf;
  }

  @Rule(number = "5.11", title = "A tuple has its bytes to itself")
  void ownBytes(EngineUnderTest engine) {
    for (KryoSetup kryoSetup : KryoSetup.values()) {
      TopologyBuilder builder = spoutOnly(payloads(numbers(COUNT)));
      // Tasks alternate between the workers, so two of these four tasks get the same bytes from the
      // other worker.
      builder.setBolt("bolt", reader(), 4).allGrouping("spout");
      Trace trace = engine.run(untilOutcomes(COUNT, twoWorkers(kryoSetup), () -> builder));

      assertThat(trace.kind("text").byTask().values())
          .as(kryoSetup.name())
          .hasSize(4)
          .allSatisfy(task -> assertThat(task.facts("text")).isEqualTo(numbers(COUNT)));
    }
  }

  @Rule(number = "5.12", title = "A bolt's tuple is a TupleImpl")
  void exactClasses(EngineUnderTest engine) {
    TopologyBuilder builder =
        pair(
            ProbeSpout.counting(1),
            new ProbeBolt("tuple")
                .acking(
                    (task, tuple) -> {
                      MessageId id = tuple.getMessageId();
                      task.journal()
                          .record(
                              "classes",
                              Stream.of(tuple, id, id.getAnchorsToIds())
                                  .map(part -> part.getClass().getName())
                                  .toList());
                      task.out().emit(tuple, new Values(tuple));
                    }));
    // This bolt is task 4. The bolt before it is task 3, in the other worker.
    builder.setBolt("next", new ProbeBolt()).shuffleGrouping("bolt");
    Config conf = twoWorkers(KryoSetup.SERIALIZER);
    conf.registerSerialization(TupleImpl.class, KryoValues.TupleAsText.class);
    Trace trace = engine.run(untilOutcomes(1, conf, () -> builder));

    assertThat(trace.only("classes").details())
        .containsExactly(
            TupleImpl.class.getName(), MessageId.class.getName(), HashMap.class.getName());
    assertThat(trace.of("next").received()).containsExactly("spout sent [0]");
  }

  @Rule(
      number = "5.13",
      title = "A tuple that cannot be decoded ends the process",
      unless = Difference.UNDECODABLE_TUPLE_FAILS,
      onCluster = SEVERAL_WORKERS)
  void undecodable(EngineUnderTest engine) {
    List<String> texts = new ArrayList<>(numbers(COUNT));
    texts.add(1, Payload.UNREADABLE);
    TopologyBuilder builder = pair(payloads(texts), reader());
    Config conf = twoWorkers(KryoSetup.SERIALIZER);
    if (!engine.claims(Difference.UNDECODABLE_TUPLE_FAILS)) {
      Trace trace = engine.runAlone(0, CrashRules.crashing(builder, conf));

      assertThat(trace.fact("status")).isEqualTo("1");
      assertThat(trace.fact("output")).contains("This payload cannot be read");
      return;
    }
    Trace trace =
        engine.run(
            run -> {
              String name = run.name();
              run.submit(builder, conf);
              run.awaitOutcomes(texts.size());
              Request errors =
                  Request.fromNimbus(
                      nimbus -> nimbus.getTopologyInfoByName(name).get_errors().get("bolt"));
              run.await(
                  "the error",
                  seen -> run.process().call(errors).contains("This payload cannot be read"));
            });

    assertThat(trace.facts("text")).isEqualTo(numbers(COUNT));
    assertThat(trace.facts("fail")).containsExactly(Payload.UNREADABLE);
    assertThat(trace.kind("prepare").size()).isEqualTo(1);
  }
}
