package dev.landfall.conformance.internal.rules;

import static dev.landfall.conformance.internal.rules.Fixtures.TWO_WORKERS;
import static dev.landfall.conformance.internal.rules.Fixtures.spoutOnly;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.internal.harness.EngineUnderTest;
import dev.landfall.conformance.internal.harness.Experiment;
import dev.landfall.conformance.internal.harness.Rule;
import dev.landfall.conformance.internal.probe.ProbeBolt;
import dev.landfall.conformance.internal.probe.ProbeMetricsConsumer;
import dev.landfall.conformance.internal.probe.ProbeSpout;
import dev.landfall.conformance.internal.trace.Event;
import dev.landfall.conformance.internal.trace.Trace;
import java.util.List;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.topology.TopologyBuilder;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Section 2: task ids, executors and workers. */
@Execution(ExecutionMode.CONCURRENT)
class TaskRules {
  private static final Experiment TWO_WORKER_LAYOUT =
      run -> {
        TopologyBuilder builder = spoutOnly(spout());
        builder.setBolt("b9", bolt(), 3).setNumTasks(7);
        builder.setBolt("b10", bolt());
        builder.setBolt("Capped", bolt(), 3).setNumTasks(5).setMaxTaskParallelism(2);
        builder.setBolt("1st", bolt(), 2);
        run.submit(builder, TWO_WORKERS);
        run.await(12, "copy");
        run.await(1, "tasks");
      };

  private static final Experiment TOPOLOGY_WIDE_SETTINGS =
      run -> {
        var builder = new TopologyBuilder();
        builder.setSpout("spout", spout()).setNumTasks(1);
        builder.setBolt("inherits", bolt());
        builder.setBolt("own", bolt()).setNumTasks(4).setMaxTaskParallelism(5);
        builder.setBolt("over", bolt()).setNumTasks(4);
        var conf = new Config();
        conf.put(Config.TOPOLOGY_TASKS, 2);
        conf.setMaxTaskParallelism(3);
        conf.setNumAckers(3);
        conf.setNumEventLoggers(1);
        conf.registerMetricsConsumer(ProbeMetricsConsumer.class);
        run.submit(builder, conf);
        run.await(9, "copy");
        run.await(1, "tasks");
      };

  private static ProbeSpout spout() {
    return new ProbeSpout("n")
        .onOpen(
            task -> {
              task.journal().note("ackers", task.conf().get(Config.TOPOLOGY_ACKER_EXECUTORS));
              task.journal()
                  .record(
                      "tasks",
                      new TreeMap<>(task.context().getTaskToComponent())
                          .entrySet().stream().toList());
            });
  }

  private static ProbeBolt bolt() {
    var preparations = new AtomicInteger();
    return new ProbeBolt()
        .onPrepare(
            task -> {
              task.journal().note("worker", new TreeSet<>(task.context().getThisWorkerTasks()));
              task.journal().note("copy", preparations.incrementAndGet());
            });
  }

  @Rule(number = "2.1", title = "The number of tasks")
  void count(EngineUnderTest engine) {
    assertThat(
            Stream.of("1st", "Capped", "b10", "b9")
                .map(id -> engine.observe(TWO_WORKER_LAYOUT).of(id).tasks().size()))
        .containsExactly(2, 2, 1, 7);
    assertThat(
            Stream.of("inherits", "own", "over")
                .map(id -> engine.observe(TOPOLOGY_WIDE_SETTINGS).of(id).tasks().size()))
        .containsExactly(2, 4, 3);
  }

  @Rule(number = "2.2", title = "Task ids follow the components' names")
  void ids(EngineUnderTest engine) {
    Trace trace = engine.observe(TWO_WORKER_LAYOUT);
    assertThat(Stream.of("1st", "Capped", "b10", "b9", "spout").map(id -> trace.of(id).tasks()))
        .as("task ids of 1st, Capped, b10, b9 and spout")
        .containsExactly(
            List.of(1, 2),
            List.of(3, 4),
            List.of(7),
            List.of(8, 9, 10, 11, 12, 13, 14),
            List.of(15));
  }

  @Rule(number = "2.3", title = "System components take ids too")
  void systemTasks(EngineUnderTest engine) {
    Trace byDefault = engine.observe(TWO_WORKER_LAYOUT);
    assertThat(byDefault.only("tasks").details())
        .filteredOn(task -> task.contains("__"))
        .containsExactly("5=__acker", "6=__acker");
    assertThat(byDefault.fact("ackers")).isEqualTo("null");
    assertThat(engine.observe(TOPOLOGY_WIDE_SETTINGS).only("tasks").details())
        .anyMatch(task -> task.endsWith("=__eventlogger"))
        .anyMatch(task -> task.endsWith("=__metrics_" + ProbeMetricsConsumer.class.getName()))
        .isEqualTo(engine.observeOnStorm(TOPOLOGY_WIDE_SETTINGS).only("tasks").details());
  }

  @Rule(number = "2.4", title = "An executor is a thread with a run of tasks")
  void executors(EngineUnderTest engine) {
    Trace prepared = engine.observe(TWO_WORKER_LAYOUT).kind("prepare");
    assertThat(
            prepared.events().stream()
                .collect(
                    groupingBy(
                        event -> List.of(event.pid(), event.thread()),
                        mapping(Event::task, toList())))
                .values())
        .as("tasks by thread, in the order of their prepare")
        .containsExactlyInAnyOrder(
            List.of(1),
            List.of(2),
            List.of(3),
            List.of(4),
            List.of(7),
            List.of(8, 9, 10),
            List.of(11, 12),
            List.of(13, 14));
  }

  @Rule(number = "2.5", title = "Each task is a copy of the component")
  void copies(EngineUnderTest engine) {
    assertThat(engine.observe(TWO_WORKER_LAYOUT).facts("copy")).hasSize(12).containsOnly("1");
  }

  @Rule(number = "2.6", title = "Executors are dealt over the workers")
  void workers(EngineUnderTest engine) {
    Trace trace = engine.observe(TWO_WORKER_LAYOUT);
    assertThat(trace.facts("worker"))
        .containsOnly("[-1, 1, 3, 5, 7, 11, 12, 15]", "[-1, 2, 4, 6, 8, 9, 10, 13, 14]");
    assertThat(trace.kind("worker").events())
        .allMatch(
            event -> event.detail(0).matches(".* " + event.task() + "\\b.*"),
            "is in its own worker");
  }
}
