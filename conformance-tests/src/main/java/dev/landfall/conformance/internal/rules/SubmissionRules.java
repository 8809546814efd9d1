package dev.landfall.conformance.internal.rules;

import static dev.landfall.conformance.internal.harness.ClusterPath.CLUSTER_FORM;
import static dev.landfall.conformance.internal.harness.ClusterPath.WORKER_PROCESS;
import static dev.landfall.conformance.internal.rules.Fixtures.IAE;
import static dev.landfall.conformance.internal.rules.Fixtures.awaitMoreTicks;
import static dev.landfall.conformance.internal.rules.Fixtures.pair;
import static dev.landfall.conformance.internal.rules.Fixtures.spoutOnly;
import static dev.landfall.conformance.internal.rules.Fixtures.ticking;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.internal.harness.EngineUnderTest;
import dev.landfall.conformance.internal.harness.Experiment;
import dev.landfall.conformance.internal.harness.Rule;
import dev.landfall.conformance.internal.harness.TopologyRun;
import dev.landfall.conformance.internal.harness.Waiting;
import dev.landfall.conformance.internal.probe.ProbeBolt;
import dev.landfall.conformance.internal.probe.ProbeSpout;
import dev.landfall.conformance.internal.probe.TraceWriter;
import dev.landfall.conformance.internal.requests.Request;
import dev.landfall.conformance.internal.trace.Trace;
import dev.landfall.conformance.internal.trace.ValueText;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.Thrift;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Section 1: submitting, and the conf that results. */
@Execution(ExecutionMode.CONCURRENT)
class SubmissionRules {
  private static final int TTL_SECS = 2;

  private static final Experiment CONF =
      run -> {
        var builder = new TopologyBuilder();
        builder.setSpout(
            "spout",
            new ProbeSpout("n")
                .onOpen(task -> noteConf(task.journal(), task.conf(), task.context())));
        ProbeBolt reader =
            new ProbeBolt()
                .onPrepare(task -> noteConf(task.journal(), task.conf(), task.context()));
        ticking(builder.setBolt("a", reader))
            .addConfiguration("key", 2)
            .addConfiguration(Config.TOPOLOGY_MAX_SPOUT_PENDING, 11)
            .addConfiguration(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS, 12)
            .addConfiguration(Config.TOPOLOGY_BOLTS_WINDOW_LENGTH_COUNT, 13)
            .addConfiguration(Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE, 1024);
        builder.setBolt("b", reader);
        run.submit(
            builder,
            Map.of(
                "key",
                1,
                "from.submit",
                "submit",
                "from.option",
                "submit",
                "a.long",
                5L,
                "a.float",
                0.5f,
                "a.list",
                List.of(1, "x")));
        run.journal().note("name", run.name());
        run.journal().note("listed", run.process().call(Request.listed(run.name())));
        run.await(3, "conf read");
        awaitMoreTicks(run, 2);
      };

  private static final Map<String, Object> NOT_UP_TO_THE_TOPOLOGY =
      Map.of(
          Config.STORM_LOCAL_HOSTNAME, "submitter.invalid",
          Config.STORM_WORKERS_ARTIFACTS_DIR, "own",
          Config.STORM_CGROUP_HIERARCHY_DIR, "own",
          Config.WORKER_METRICS, Map.of(),
          Config.TOPOLOGY_CLASSPATH_BEGINNING, "first.jar",
          Config.TOPOLOGY_WORKER_TIMEOUT_SECS, 100_000);

  private static final Experiment OVERRIDDEN =
      run -> {
        run.submit(
            spoutOnly(
                new ProbeSpout("n")
                    .onOpen(task -> noteConf(task.journal(), task.conf(), task.context()))),
            NOT_UP_TO_THE_TOPOLOGY);
        run.await(1, "conf read");
      };

  private static void noteConf(
      TraceWriter journal, Map<String, Object> conf, TopologyContext context) {
    conf.forEach((key, value) -> journal.note(key, ValueText.typed(value)));
    journal.note("context key", context.getConf().get("key"));
    journal.note("context id", context.getStormId());
    journal.note("conf read");
  }

  @Rule(
      number = "1.1",
      title = "The time to live starts when main returns",
      onCluster = CLUSTER_FORM)
  void timeToLive(EngineUnderTest engine) {
    Trace trace =
        engine.runAlone(
            TTL_SECS,
            run -> {
              TopologyBuilder builder = spoutOnly(ProbeSpout.counting(1));
              ticking(builder.setBolt("bolt", new ProbeBolt())).shuffleGrouping("spout");
              run.submit(builder);
              run.awaitOutcomes(1);
              awaitMoreTicks(run, TTL_SECS + 1);
              run.journal().note("main returns");
              run.process().endMain();
              run.journal().note("status", run.process().awaitExit());
              if (run.isCluster()) {
                int ticks = run.trace().kind("tick").size();
                Waiting.until(
                    () -> run.trace().kind("tick").size() > ticks + TTL_SECS,
                    () -> "ticks after the exit");
                run.journal().note("name", run.name());
              }
            });
    assertThat(trace.fact("status")).isEqualTo("0");
    if (engine.isCluster()) {
      engine.run(run -> run.process().call(Request.kill(trace.fact("name"), 0)));
      return;
    }
    assertThat(trace.only("status").millis() - trace.only("main returns").millis())
        .isGreaterThanOrEqualTo(TTL_SECS * 1000L);
  }

  @Rule(number = "1.2", title = "Local mode has its own defaults", onCluster = CLUSTER_FORM)
  void localDefaults(EngineUnderTest engine) {
    Trace conf = engine.observe(CONF).of("spout");
    assertThat(
            Stream.of(
                    Config.STORM_CLUSTER_MODE,
                    Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS,
                    Config.TOPOLOGY_SKIP_MISSING_KRYO_REGISTRATIONS,
                    Config.TOPOLOGY_TRIDENT_BATCH_EMIT_INTERVAL_MILLIS)
                .map(conf::fact))
        .isEqualTo(
            engine.isCluster()
                ? List.of("String distributed", "Boolean true", "Boolean false", "Integer 500")
                : List.of("String local", "Boolean false", "Boolean true", "Integer 50"));
  }

  @Rule(number = "1.3", title = "Conf comes from four layers")
  void precedence(EngineUnderTest engine) {
    Trace conf = engine.observe(CONF).of("spout");
    assertThat(conf.fact(Config.TOPOLOGY_WORKERS)).isEqualTo("Integer 1");
    assertThat(conf.fact("from.yaml")).isEqualTo("String yaml");
    assertThat(conf.fact("from.submit")).isEqualTo("String submit");
    assertThat(conf.fact("from.option")).isEqualTo("String option");
  }

  @Rule(number = "1.4", title = "Submitted conf passes through JSON")
  void json(EngineUnderTest engine) {
    Trace conf = engine.observe(CONF).of("spout");
    assertThat(Stream.of("key", "a.long", "a.float", "a.list", "option.number").map(conf::fact))
        .containsExactly("Integer 1", "Integer 5", "Double 0.5", "JSONArray [1, x]", "Integer 7");
  }

  @Rule(number = "1.5", title = "A topology has an id")
  void id(EngineUnderTest engine) {
    Trace trace = engine.observe(CONF);
    String id = trace.of("spout").fact("context id");
    assertThat(id).matches(trace.fact("name") + "-\\d+-\\d{10}");
    assertThat(trace.of("spout").fact(Config.STORM_ID)).isEqualTo("String " + id);
    assertThat(trace.of("spout").fact(Config.TOPOLOGY_NAME))
        .isEqualTo("String " + trace.fact("name"));
    assertThat(trace.fact("listed")).isEqualTo("[ACTIVE " + id + "]");
  }

  @Rule(number = "1.6", title = "A component's conf overlays the topology's")
  void overlay(EngineUnderTest engine) {
    Trace trace = engine.observe(CONF);
    assertThat(trace.of("a").fact("key")).isEqualTo("Integer 2");
    assertThat(trace.of("a").fact("context key")).isEqualTo("1");
    assertThat(trace.of("b").fact("key")).isEqualTo("Integer 1");
    assertThat(trace.kind("tick").tasks()).as("tasks with ticks").isEqualTo(trace.of("a").tasks());
  }

  @Rule(number = "1.7", title = "A component may set only some of Storm's keys")
  void componentKeys(EngineUnderTest engine) {
    Trace conf = engine.observe(CONF).of("a");
    assertThat(conf.fact(Config.TOPOLOGY_MAX_SPOUT_PENDING)).isEqualTo("Integer 11");
    assertThat(conf.fact(Config.TOPOLOGY_BOLTS_WINDOW_LENGTH_COUNT)).isEqualTo("Integer 13");
    assertThat(conf.fact(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS)).isEqualTo("Integer 45");
    assertThat(conf.fact(Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE)).isEqualTo("Integer 32768");
  }

  @Rule(number = "1.8", title = "Values from storm.yaml keep their types")
  void yamlTypes(EngineUnderTest engine) {
    Trace conf = engine.observe(CONF).of("spout");
    Trace storm = engine.observeOnStorm(CONF).of("spout");
    assertThat(conf.fact(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS)).isEqualTo("Integer 45");
    assertThat(conf.fact("nested"))
        .contains("big=Long 5000000000", "count=Integer 3", "ratio=Double 0.5")
        .isEqualTo(storm.fact("nested"));
    String portType = storm.fact(Config.STORM_ZOOKEEPER_PORT).replaceAll(" .*", "");
    assertThat(conf.fact(Config.STORM_ZOOKEEPER_PORT)).matches(portType + " [1-9]\\d*");
  }

  @Rule(number = "1.9", title = "A bad name, conf or empty topology is refused")
  void refusedByTheSubmitter(EngineUnderTest engine) {
    TopologyBuilder valid = spoutOnly(new ProbeSpout("n"));
    Trace trace =
        engine.run(
            run -> {
              for (String name : List.of("a.b", "a/b", "a:b", "a\\b")) {
                noteRefusal(run, "bad name", name, Map.of(), valid.createTopology());
              }
              noteRefusal(
                  run,
                  "not JSON",
                  run.name(),
                  Map.of("when", Instant.EPOCH),
                  valid.createTopology());
              noteRefusal(
                  run,
                  "wrong type",
                  run.name(),
                  Map.of(Config.TOPOLOGY_WORKERS, "two"),
                  valid.createTopology());
              noteRefusal(
                  run, "no spout", run.name(), Map.of(), new TopologyBuilder().createTopology());
            });
    assertThat(trace.facts("bad name")).hasSize(4).containsOnly(IAE);
    assertThat(trace.fact("not JSON")).isEqualTo(IAE);
    assertThat(trace.fact("wrong type")).isEqualTo(IAE);
    assertThat(trace.fact("no spout")).isEqualTo("InvalidTopologyException");
  }

  @Rule(number = "1.10", title = "Invalid wiring is refused")
  void refusedByNimbus(EngineUnderTest engine) {
    Map<String, Consumer<TopologyBuilder>> faults =
        Map.of(
            "unknown component",
                builder -> builder.setBolt("bolt", new ProbeBolt()).shuffleGrouping("nobody"),
            "unknown stream",
                builder ->
                    builder.setBolt("bolt", new ProbeBolt()).shuffleGrouping("spout", "nothing"),
            "unknown field",
                builder ->
                    builder
                        .setBolt("bolt", new ProbeBolt())
                        .fieldsGrouping("spout", new Fields("m")),
            "system component id", builder -> builder.setBolt("__bolt", new ProbeBolt()),
            "system stream id",
                builder -> builder.setBolt("bolt", new ProbeBolt().stream("__stream", "n")));
    Trace trace =
        engine.run(
            run -> {
              faults.forEach(
                  (fault, add) -> {
                    TopologyBuilder builder = spoutOnly(new ProbeSpout("n"));
                    add.accept(builder);
                    noteRefusal(run, fault, run.name(), Map.of(), builder.createTopology());
                  });
              StormTopology fed = pair(new ProbeSpout("n"), new ProbeBolt("n")).createTopology();
              requireNonNull(fed.get_spouts().get("spout"))
                  .get_common()
                  .put_to_inputs(
                      new GlobalStreamId("bolt", "default"), Thrift.prepareShuffleGrouping());
              noteRefusal(run, "spout with input", run.name(), Map.of(), fed);
            });
    assertThat(trace.events())
        .hasSize(faults.size() + 1)
        .allSatisfy(
            refusal ->
                assertThat(refusal.details())
                    .as(refusal.kind())
                    .containsExactly("RuntimeException", "InvalidTopologyException"));
  }

  @Rule(number = "1.11", title = "The builder refuses its own mistakes")
  void refusedByTheBuilder(EngineUnderTest engine) {
    Trace trace =
        engine.run(
            run -> {
              noteThrown(
                  run,
                  "duplicate id",
                  () -> spoutOnly(new ProbeSpout("n")).setBolt("spout", new ProbeBolt()));
              noteThrown(
                  run,
                  "no parallelism",
                  () -> new TopologyBuilder().setBolt("bolt", new ProbeBolt(), 0));
              noteThrown(
                  run,
                  "stream twice",
                  () -> spoutOnly(new ProbeSpout("n").stream("default", "m")).createTopology());
              noteThrown(
                  run,
                  "not serializable",
                  () ->
                      spoutOnly(ProbeSpout.emitting("n", List.of(new Object()))).createTopology());
            });
    assertThat(
            Stream.of("duplicate id", "no parallelism", "stream twice", "not serializable")
                .map(trace::fact))
        .containsExactly(IAE, IAE, IAE, "IllegalStateException");
  }

  @Rule(number = "1.12", title = "A name is taken until its topology is gone")
  void names(EngineUnderTest engine) {
    TopologyBuilder builder =
        spoutOnly(
            new ProbeSpout("n")
                .onOpen(task -> task.journal().note("id", task.context().getStormId())));
    Trace trace =
        engine.run(
            run -> {
              run.submit(builder);
              run.await(1, "id");
              noteRefusal(run, "in use", run.name(), Map.of(), builder.createTopology());
              run.kill();
              noteThrown(run, "killed again", Request.kill(run.name(), 0));
              run.submit(builder);
              run.await(2, "id");
            });
    assertThat(trace.only("in use").details()).containsExactly("RuntimeException");
    assertThat(trace.fact("killed again")).isEqualTo("NotAliveException");
    assertThat(trace.facts("id")).hasSize(2).doesNotHaveDuplicates();
  }

  @Rule(
      number = "1.13",
      title = "A topology is known before its first task runs",
      onCluster = WORKER_PROCESS)
  void knownAtOnce(EngineUnderTest engine) {
    Trace trace =
        engine.run(
            run -> {
              String name = run.name();
              run.submit(
                  spoutOnly(
                      new ProbeSpout("n")
                          .onOpen(
                              task -> task.journal().note("listed", Request.listed(name).call()))));
              run.await(1, "listed");
              run.journal().note("by main", run.process().call(Request.listed(name)));
            });

    assertThat(trace.fact("by main")).startsWith("[ACTIVE ");
    assertThat(trace.fact("listed")).isEqualTo(trace.fact("by main"));
  }

  @Rule(number = "1.14", title = "Nimbus overrides some of a topology's settings")
  void overridden(EngineUnderTest engine) {
    Trace conf = engine.observe(OVERRIDDEN);
    Trace storm = engine.observeOnStorm(OVERRIDDEN);

    for (String key :
        Utils.merge(NOT_UP_TO_THE_TOPOLOGY, Map.of(Config.NIMBUS_THRIFT_CLIENT_USE_TLS, true))
            .keySet()) {
      assertThat(conf.facts(key))
          .as(key)
          .isEqualTo(storm.facts(key))
          .doesNotContain(ValueText.typed(NOT_UP_TO_THE_TOPOLOGY.get(key)));
    }
  }

  private static void noteRefusal(
      TopologyRun run, String kind, String name, Map<String, Object> conf, StormTopology topology) {
    noteThrown(run, kind, Request.submit(name, conf, topology, null));
  }

  private static void noteThrown(TopologyRun run, String kind, Request request) {
    List<String> thrown = run.process().attempt(request).thrown();
    run.journal().record(kind, thrown.isEmpty() ? List.of("nothing was thrown") : thrown);
  }
}
