package dev.landfall.conformance.internal.rules;

import static dev.landfall.conformance.internal.harness.ClusterPath.WORKER_PROCESS;
import static dev.landfall.conformance.internal.rules.Fixtures.IAE;
import static dev.landfall.conformance.internal.rules.Fixtures.assertRoutedAsOnStorm;
import static dev.landfall.conformance.internal.rules.Fixtures.spoutOnly;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.Difference;
import dev.landfall.conformance.internal.harness.EngineUnderTest;
import dev.landfall.conformance.internal.harness.Experiment;
import dev.landfall.conformance.internal.harness.Rule;
import dev.landfall.conformance.internal.probe.ProbeBolt;
import dev.landfall.conformance.internal.probe.ProbeGrouping;
import dev.landfall.conformance.internal.probe.ProbeSpout;
import dev.landfall.conformance.internal.trace.Event;
import dev.landfall.conformance.internal.trace.Trace;
import java.util.List;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.Grouping;
import org.apache.storm.generated.JavaObject;
import org.apache.storm.generated.JavaObjectArg;
import org.apache.storm.grouping.CustomStreamGrouping;
import org.apache.storm.task.WorkerTopologyContext;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Section 3: custom groupings. */
@Execution(ExecutionMode.CONCURRENT)
public class CustomGroupingRules {
  private static final int STRAY_TASK = 7;

  /** Each tuple holds the task ids that the grouping answers with. The bolt has tasks 2 to 4. */
  private static final Experiment ANSWERS =
      run -> {
        TopologyBuilder builder =
            spoutOnly(
                new ProbeSpout("name", "answer")
                    .stream("last", "name")
                        .once(
                            task -> {
                              for (Values values :
                                  List.of(
                                      new Values("one", List.of(3)),
                                      new Values("nobody", List.of()),
                                      new Values("two", List.of(4, 2)),
                                      new Values("twice", List.of(3, 3)))) {
                                task.out().emit(values, values.get(0));
                              }
                              task.journal()
                                  .attempt(
                                      "null answer",
                                      () -> task.out().emit(new Values("null", null)));
                              task.journal()
                                  .attempt(
                                      "stray answer",
                                      () ->
                                          task.out()
                                              .emit(new Values("stray", List.of(STRAY_TASK))));
                              task.out().emit("last", new Values("last"), "last");
                            }));
        builder
            .setBolt("bolt", new ProbeBolt(), 3)
            .customGrouping(
                "spout",
                new ProbeGrouping(
                    (targets, values) ->
                        values.get(1) instanceof List<?> answer
                            ? answer.stream().map(Integer.class::cast).toList()
                            : null));
        builder.setBolt("other", new ProbeBolt());
        builder.setBolt("unrelated", new ProbeBolt()).shuffleGrouping("spout", "last");
        run.submit(builder);
        run.awaitOutcomes(5);
        run.await(1, "refreshLoad");
      };

  /** Two executors with two tasks each, and each task emits one tuple to each of two bolts. */
  private static final Experiment ROTATIONS =
      run -> {
        var builder = new TopologyBuilder();
        builder.setSpout("spout", ProbeSpout.counting(1), 2).setNumTasks(4);
        builder
            .setBolt("serialized", new ProbeBolt())
            .setNumTasks(4)
            .customGrouping("spout", new Rotation(0));
        var constructed =
            new JavaObject(Rotation.class.getName(), List.of(JavaObjectArg.int_arg(2)));
        builder
            .setBolt("constructed", new ProbeBolt())
            .setNumTasks(4)
            .grouping(new GlobalStreamId("spout", "default"), Grouping.custom_object(constructed));
        run.submit(builder);
        run.awaitOutcomes(4);
      };

  /** Takes the targets in turn. It is public, so that Storm can call its constructor. */
  public static final class Rotation implements CustomStreamGrouping {
    private int next;
    private List<Integer> targets = List.of();

    /** Starts at this index, which is boxed because Storm looks for such a constructor. */
    public Rotation(Integer first) {
      next = first;
    }

    @Override
    public void prepare(
        WorkerTopologyContext context, GlobalStreamId stream, List<Integer> targets) {
      this.targets = targets;
    }

    @Override
    public List<Integer> chooseTasks(int sender, List<Object> values) {
      return List.of(targets.get(next++ % targets.size()));
    }
  }

  @Rule(number = "3.12", title = "A custom grouping's answer is followed")
  void answers(EngineUnderTest engine) {
    Trace trace = engine.observe(ANSWERS);
    assertThat(trace.of("bolt").receivedByIndex())
        .containsExactly(
            List.of("two [4, 2]"),
            List.of("one [3]", "twice [3, 3]", "twice [3, 3]"),
            List.of("two [4, 2]"));
    assertThat(trace.facts("ack"))
        .containsExactlyInAnyOrder("one", "nobody", "two", "twice", "last");
    assertThat(trace.fact("null answer")).isEqualTo("NullPointerException");
    assertRoutedAsOnStorm(engine, ANSWERS, "bolt");
  }

  @Rule(number = "3.13", title = "A custom grouping is prepared first and runs inside emit")
  void calls(EngineUnderTest engine) {
    Trace trace = engine.observe(ANSWERS);
    Trace calls =
        trace.where(
            event -> event.component().equals("grouping") || event.component().equals("spout"));
    assertThat(calls.kind("prepare", "open", "chooseTasks").texts())
        .startsWith("prepare spout default [2, 3, 4]", "open", "chooseTasks 6 [one, [3]]");
    assertThat(calls.kind("nextTuple", "chooseTasks").threads()).hasSize(1);
    assertThat(calls.fact("components")).contains("__acker", "__system");
    assertThat(calls.kind("refreshLoad").threads())
        .isNotEmpty()
        .doesNotContainAnyElementsOf(calls.kind("nextTuple").threads());
  }

  @Rule(number = "3.14", title = "The tasks of an executor share a grouping")
  void sharedState(EngineUnderTest engine) {
    assertThat(engine.observe(ROTATIONS).of("serialized").shares()).containsExactly(2, 2, 0, 0);
    assertRoutedAsOnStorm(engine, ROTATIONS, "serialized");
  }

  @Rule(
      number = "3.15",
      title = "A custom grouping may be named by class",
      onCluster = WORKER_PROCESS)
  void constructed(EngineUnderTest engine) {
    assertThat(engine.observe(ROTATIONS).of("constructed").shares()).containsExactly(0, 0, 2, 2);
  }

  @Rule(
      number = "3.16",
      title = "A custom grouping's answer is not checked",
      unless = Difference.STRAY_TASK_REFUSED)
  void stray(EngineUnderTest engine) {
    Trace trace = engine.observe(ANSWERS);
    Event emit = trace.only("stray answer");
    if (engine.claims(Difference.STRAY_TASK_REFUSED)) {
      assertThat(emit.detail(0)).isEqualTo(IAE);
      assertThat(emit.detail(1))
          .contains(ProbeGrouping.class.getSimpleName(), "bolt", Integer.toString(STRAY_TASK));
      assertThat(trace.of("unrelated").received()).containsExactly("last");
    } else {
      assertThat(emit.detail(0)).isEqualTo("[7]");
      assertThat(trace.of("unrelated").received()).containsExactly("stray [7]", "last");
    }
  }
}
