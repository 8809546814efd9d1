package dev.landfall.conformance.internal.rules;

import static dev.landfall.conformance.internal.rules.Fixtures.pair;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.internal.harness.EngineUnderTest;
import dev.landfall.conformance.internal.harness.Experiment;
import dev.landfall.conformance.internal.harness.Rule;
import dev.landfall.conformance.internal.probe.ProbeBolt;
import dev.landfall.conformance.internal.probe.ProbeMetricsConsumer;
import dev.landfall.conformance.internal.probe.ProbeReporter;
import dev.landfall.conformance.internal.probe.ProbeSpout;
import dev.landfall.conformance.internal.requests.Request;
import dev.landfall.conformance.internal.trace.Event;
import dev.landfall.conformance.internal.trace.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.storm.Config;
import org.apache.storm.generated.BoltStats;
import org.apache.storm.generated.ExecutorStats;
import org.apache.storm.generated.ExecutorSummary;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.SpoutStats;
import org.apache.storm.generated.TopologyInfo;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Section 8: the numbers that Storm keeps by itself. */
@Execution(ExecutionMode.CONCURRENT)
class StatisticsRules {
  private static final String COUNTS =
      "[spout emitted 20 acked 15 failed 5, bolt executed 20 acked 15 failed 5]";

  /** The bolt fails each fourth tuple. */
  private static final Experiment COUNTED =
      run -> {
        var conf = new Config();
        conf.setStatsSampleRate(1);
        conf.registerMetricsConsumer(ProbeMetricsConsumer.class);
        conf.put(
            Config.TOPOLOGY_METRICS_REPORTERS,
            List.of(Map.of("class", ProbeReporter.class.getName())));
        conf.put(
            Config.TOPOLOGY_WORKER_METRICS,
            Map.of(ProbeMetricsConsumer.METRIC, "org.apache.storm.metric.api.CountMetric"));
        conf.put(Config.TOPOLOGY_BUILTIN_METRICS_BUCKET_SIZE_SECS, 1);
        run.submit(
            pair(
                ProbeSpout.counting(20),
                new ProbeBolt()
                    .onTuple(
                        (task, tuple) -> {
                          if (tuple.getInteger(0) % 4 == 0) {
                            task.out().fail(tuple);
                          } else {
                            task.out().ack(tuple);
                          }
                        })),
            conf);
        run.awaitOutcomes(20);
        run.await(
            "the counters to be reported",
            trace ->
                counters(trace).values().stream().mapToLong(count -> count).sum() >= 100
                    && trace.kind("metric").size() > 0);
        String name = run.name();
        run.await(
            "Nimbus to have the counts",
            trace -> run.process().call(counts(name, ":all-time")).equals(COUNTS));
        for (String window : List.of("600", "10800", "86400")) {
          run.journal().note("window", run.process().call(counts(name, window)));
        }
      };

  /** Returns the last value of each counter of the default stream, by task and short name. */
  private static Map<String, Long> counters(Trace trace) {
    Pattern name =
        Pattern.compile("storm\\.worker\\..*\\.(spout|bolt)\\.default\\.\\d+\\.\\d+-(.*)");
    Map<String, Long> last = new TreeMap<>();
    for (Event event : trace.kind("counter").events()) {
      Matcher parts = name.matcher(event.detail(0));
      if (parts.matches()) {
        last.put(parts.group(1) + " " + parts.group(2), Long.valueOf(event.detail(1)));
      }
    }
    return last;
  }

  private static Request counts(String name, String window) {
    return Request.fromNimbus(nimbus -> describe(nimbus.getTopologyInfoByName(name), window));
  }

  private static List<String> describe(TopologyInfo topology, String window) {
    var input = new GlobalStreamId("spout", "default");
    List<String> lines = new ArrayList<>();
    for (ExecutorSummary executor : topology.get_executors()) {
      ExecutorStats stats = executor.get_stats();
      if (stats != null && executor.get_component_id().equals("spout")) {
        SpoutStats own = stats.get_specific().get_spout();
        lines.add(
            0,
            "spout emitted %s acked %s failed %s"
                .formatted(
                    cell(stats.get_emitted(), window, "default"),
                    cell(own.get_acked(), window, "default"),
                    cell(own.get_failed(), window, "default")));
      } else if (stats != null && executor.get_component_id().equals("bolt")) {
        BoltStats own = stats.get_specific().get_bolt();
        lines.add(
            "bolt executed %s acked %s failed %s"
                .formatted(
                    cell(own.get_executed(), window, input),
                    cell(own.get_acked(), window, input),
                    cell(own.get_failed(), window, input)));
      }
    }
    return lines;
  }

  private static <K> long cell(Map<String, Map<K, Long>> column, String window, K stream) {
    return column.getOrDefault(window, Map.of()).getOrDefault(stream, 0L);
  }

  @Rule(number = "8.6", title = "Reporters get each task's built-in metrics")
  void builtin(EngineUnderTest engine) {
    Trace trace = engine.observe(COUNTED);
    assertThat(counters(trace))
        .isEqualTo(
            Map.of(
                "spout __emit-count-default",
                20L,
                "spout __transfer-count-default",
                20L,
                "spout __ack-count-default",
                15L,
                "spout __fail-count-default",
                5L,
                "bolt __execute-count-spout:default",
                20L,
                "bolt __ack-count-spout:default",
                15L,
                "bolt __fail-count-spout:default",
                5L));
    for (String gauge :
        List.of(
            "__complete-latency-default",
            "__execute-latency-spout:default",
            "__process-latency-spout:default",
            "__emit-count-default.m1_rate")) {
      assertThat(trace.facts("gauge")).as(gauge).anyMatch(name -> name.endsWith(gauge));
    }
  }

  @Rule(number = "8.7", title = "Each worker reports its JVM and the worker metrics")
  void worker(EngineUnderTest engine) {
    Trace trace = engine.observe(COUNTED);
    assertThat(trace.facts("gauge"))
        .anyMatch(name -> name.matches(".*\\.__system\\.-1\\..*memory.heap.used"));
    assertThat(trace.kind("metric").texts()).contains("metric 0 __system 1");
  }

  @Rule(number = "8.8", title = "Nimbus gives each executor's counts, in four windows")
  void nimbus(EngineUnderTest engine) {
    assertThat(engine.observe(COUNTED).facts("window")).containsExactly(COUNTS, COUNTS, COUNTS);
  }
}
