package dev.landfall.conformance.internal.rules;

import static dev.landfall.conformance.internal.harness.ClusterPath.SEVERAL_WORKERS;
import static dev.landfall.conformance.internal.rules.Fixtures.IAE;
import static dev.landfall.conformance.internal.rules.Fixtures.spoutOnly;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.internal.harness.EngineUnderTest;
import dev.landfall.conformance.internal.harness.Experiment;
import dev.landfall.conformance.internal.harness.Rule;
import dev.landfall.conformance.internal.probe.BoltTask;
import dev.landfall.conformance.internal.probe.ProbeBolt;
import dev.landfall.conformance.internal.probe.ProbeMetricsConsumer;
import dev.landfall.conformance.internal.probe.ProbeSpout;
import dev.landfall.conformance.internal.probe.ProbeWorkerHook;
import dev.landfall.conformance.internal.probe.TraceWriter;
import dev.landfall.conformance.internal.trace.Trace;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.storm.Config;
import org.apache.storm.metric.api.CountMetric;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Section 8: the topology context. */
@Execution(ExecutionMode.CONCURRENT)
class ContextRules {
  /** The bolt has tasks 4 and 5 in one executor and task 6 in another, in the other worker. */
  static final Experiment CONTEXT =
      run -> {
        TopologyBuilder builder =
            spoutOnly(ProbeSpout.counting(3).stream("side", "a", "b").after("prepared"));
        var seen = new AtomicReference<CountMetric>();
        builder
            .setBolt(
                "bolt",
                new ProbeBolt("n")
                    .onPrepare(
                        task -> {
                          describe(task);
                          share(task);
                          seen.set(new CountMetric());
                          task.journal()
                              .attemptTo(
                                  "v1",
                                  () ->
                                      registerV1(
                                          task,
                                          ProbeMetricsConsumer.METRIC,
                                          requireNonNull(seen.get())));
                          task.journal()
                              .attemptTo(
                                  "v1 repeated",
                                  () ->
                                      registerV1(
                                          task, ProbeMetricsConsumer.METRIC, new CountMetric()));
                          task.journal().signal("prepared");
                        })
                    .acking(
                        (task, tuple) -> {
                          requireNonNull(seen.get()).incr();
                          if (tuple.getInteger(0) == 0) {
                            task.journal()
                                .attemptTo(
                                    "v1 late", () -> registerV1(task, "late", new CountMetric()));
                            registerV2(task);
                          }
                        }),
                2)
            .setNumTasks(3)
            .allGrouping("spout")
            .fieldsGrouping("spout", "side", new Fields("b"));
        builder.setBolt("tail", new ProbeBolt()).globalGrouping("bolt");
        builder.addWorkerHook(new ProbeWorkerHook());
        var conf = new Config();
        conf.setNumWorkers(2);
        conf.registerMetricsConsumer(ProbeMetricsConsumer.class);
        // A data point holds an empty map that Storm's Kryo setup cannot carry between workers.
        conf.setFallBackOnJavaSerialization(true);
        // With these, Storm's own counters reach the consumer each second.
        conf.setStatsSampleRate(1);
        conf.put(Config.TOPOLOGY_ENABLE_V2_METRICS_TICK, true);
        conf.put(Config.TOPOLOGY_V2_METRICS_TICK_INTERVAL_SECONDS, 1);
        run.submit(builder, conf);
        run.awaitOutcomes(3);
        run.await("the metric to be reported", trace -> reported(trace) >= 9);
        run.await(run.trace().kind("metric").size() + 3, "metric");
        run.await(
            "every v2 metric to be reported",
            trace -> new HashSet<>(trace.facts("v2 point")).size() >= ContextRules.V2_POINTS);
      };

  /** A counter, a gauge, and the 5, 11 and 15 values of a meter, a histogram and a timer. */
  private static final int V2_POINTS = 33;

  private static long reported(Trace trace) {
    return trace.facts("metric").stream().mapToLong(Long::parseLong).sum();
  }

  private static void describe(BoltTask task) {
    TopologyContext context = task.context();
    TraceWriter journal = task.journal();
    journal.note("index", context.getThisTaskIndex());
    journal.note("components", new TreeSet<>(context.getComponentIds()));
    journal.note("streams", new TreeSet<>(context.getThisStreams()));
    journal.note(
        "sources",
        context.getThisSources().entrySet().stream()
            .map(
                source ->
                    source.getKey().get_componentId()
                        + " "
                        + source.getKey().get_streamId()
                        + " "
                        + source.getValue().getSetField())
            .sorted()
            .toList());
    journal.note(
        "targets",
        context.getThisTargets().entrySet().stream()
            .map(target -> target.getKey() + " " + target.getValue().keySet())
            .toList());
    journal.note("fields", context.getComponentOutputFields("spout", "side").toList());
    journal.note(
        "tasks",
        List.of(
            context.getComponentTasks("bolt"),
            context.getComponentTasks("__acker"),
            context.getComponentTasks("unknown")));
    journal.note("owner of task 1", context.getTaskToComponent().get(1));
  }

  private static void share(BoltTask task) throws InterruptedException, ExecutionException {
    TopologyContext context = task.context();
    task.journal()
        .record(
            "found",
            Arrays.asList(
                context.getTaskData("by"),
                context.getExecutorData("by"),
                context.getResource(ProbeWorkerHook.RESOURCE)));
    context.setTaskData("by", context.getThisTaskId());
    context.setExecutorData("by", context.getThisTaskId());
    task.journal()
        .record("kept", List.of(context.getTaskData("by"), context.getExecutorData("by")));
    if (context.getThisTaskIndex() == 0) {
      var together = new CyclicBarrier(4);
      int arrivals = 0;
      for (Future<Integer> arrival :
          context
              .getSharedExecutor()
              .invokeAll(Collections.<Callable<Integer>>nCopies(4, together::await))) {
        arrivals |= 1 << arrival.get();
      }
      task.journal().note("shared threads", Integer.bitCount(arrivals));
    }
  }

  @SuppressWarnings("deprecation") // Topologies still use the first metrics API.
  private static void registerV1(BoltTask task, String name, CountMetric metric) {
    task.context().registerMetric(name, metric, 1);
  }

  private static void registerV2(BoltTask task) {
    TopologyContext context = task.context();
    var counter = context.registerCounter("counter");
    counter.inc(2);
    var meter = context.registerMeter("meter");
    meter.mark(3);
    var histogram = context.registerHistogram("histogram");
    histogram.update(4);
    var timer = context.registerTimer("timer");
    timer.update(Duration.ofSeconds(1));
    var gauge = context.registerGauge("gauge", () -> 5);
    task.journal()
        .note(
            "v2",
            List.of(
                counter.getCount(),
                meter.getCount(),
                histogram.getSnapshot().getMax(),
                timer.getCount(),
                gauge.getValue()));
    task.journal().attemptTo("v2 repeated", () -> context.registerCounter("counter"));
  }

  private static List<String> byTask(Trace trace, String kind) {
    return trace.kind(kind).byTask().values().stream()
        .map(task -> String.join(" ", task.only(kind).details()))
        .toList();
  }

  @Rule(number = "8.1", title = "The context shows the user's topology")
  void topology(EngineUnderTest engine) {
    Trace bolt = engine.observe(CONTEXT).of("bolt");
    assertThat(bolt.facts("components")).containsOnly("[bolt, spout, tail]");
    assertThat(bolt.facts("streams")).containsOnly("[default]");
    assertThat(bolt.facts("sources")).containsOnly("[spout default ALL, spout side FIELDS]");
    assertThat(bolt.facts("targets")).containsOnly("[default [tail]]");
    assertThat(bolt.facts("fields")).containsOnly("[a, b]");
  }

  @Rule(number = "8.2", title = "The context knows all tasks")
  void tasks(EngineUnderTest engine) {
    Trace bolt = engine.observe(CONTEXT).of("bolt");
    assertThat(bolt.facts("tasks")).containsOnly("[[4, 5, 6], [1, 2], []]");
    assertThat(bolt.facts("owner of task 1")).containsOnly("__acker");
    assertThat(byTask(bolt, "index")).containsExactly("0", "1", "2");
  }

  @Rule(
      number = "8.3",
      title = "Data is per task, per executor or per worker",
      onCluster = SEVERAL_WORKERS)
  void data(EngineUnderTest engine) {
    Trace bolt = engine.observe(CONTEXT).of("bolt");
    assertThat(byTask(bolt, "found"))
        .containsExactly(
            "null null [-1, 2, 4, 5, 7]", "null 4 [-1, 2, 4, 5, 7]", "null null [-1, 1, 3, 6, 8]");
    assertThat(byTask(bolt, "kept")).containsExactly("4 4", "5 5", "6 6");
    assertThat(bolt.fact("shared threads")).isEqualTo("4");
  }

  @Rule(
      number = "8.4",
      title = "First-generation metrics reach their consumers",
      onCluster = SEVERAL_WORKERS)
  void metricsV1(EngineUnderTest engine) {
    Trace trace = engine.observe(CONTEXT);
    assertThat(trace.facts("v1")).containsOnly("returned");
    assertThat(trace.facts("v1 repeated")).containsOnly("RuntimeException");
    assertThat(trace.facts("v1 late")).containsOnly("RuntimeException");
    assertThat(reported(trace)).as("the sum of all periods").isEqualTo(9);
    assertThat(trace.kind("metric").texts()).allMatch(point -> point.endsWith(" bolt 1"));
  }

  @Rule(number = "8.5", title = "Second-generation metrics register at any time")
  void metricsV2(EngineUnderTest engine) {
    Trace trace = engine.observe(CONTEXT);
    assertThat(trace.facts("v2")).hasSize(3).containsOnly("[2, 3, 4, 1, 5]");
    assertThat(trace.facts("v2 repeated")).containsOnly(IAE);
    assertThat(trace.kind("v2 point").texts())
        .contains(
            "v2 point counter Long 2",
            "v2 point gauge Integer 5",
            "v2 point meter.count Long 3",
            "v2 point timer.p99 Double 1000.0");
    assertThat(trace.facts("v2 point"))
        .hasSameElementsAs(engine.observeOnStorm(CONTEXT).facts("v2 point"));
  }
}
