package dev.landfall.conformance.internal.rules;

import static dev.landfall.conformance.internal.harness.ClusterPath.CLUSTER_FORM;
import static dev.landfall.conformance.internal.harness.ClusterPath.WORKER_PROCESS;
import static dev.landfall.conformance.internal.rules.Fixtures.pair;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.internal.harness.EngineUnderTest;
import dev.landfall.conformance.internal.harness.Experiment;
import dev.landfall.conformance.internal.harness.Rule;
import dev.landfall.conformance.internal.probe.ProbeBolt;
import dev.landfall.conformance.internal.probe.ProbeSpout;
import dev.landfall.conformance.internal.trace.Trace;
import java.util.List;
import java.util.Map;
import org.apache.storm.spout.ShellSpout;
import org.apache.storm.task.ShellBolt;
import org.apache.storm.topology.IRichBolt;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Section 16: spouts and bolts that are subprocesses. Theirs is {@code resources/probe.sh}. */
@Execution(ExecutionMode.CONCURRENT)
class MultilangRules {
  private static final Experiment SHELLS =
      run -> {
        TopologyBuilder builder = pair(new Spout(), new Bolt());
        builder.setBolt("sink", new ProbeBolt()).shuffleGrouping("bolt");
        builder
            .setBolt("news", new ProbeBolt())
            .shuffleGrouping("spout", "news")
            .shuffleGrouping("bolt", "news");
        run.submit(builder);
        run.await("all news", trace -> trace.of("news").received().size() >= 7);
        List<ProcessHandle> processes =
            run.trace().of("news").received().stream()
                .filter(text -> text.startsWith("pid "))
                .flatMap(text -> ProcessHandle.of(Long.parseLong(text.substring(4))).stream())
                .toList();
        run.journal().note("running", processes.size());
        run.kill();
        run.await(
            "the subprocesses to end",
            trace -> processes.stream().noneMatch(ProcessHandle::isAlive));
      };

  private static void declare(OutputFieldsDeclarer declarer) {
    declarer.declare(new Fields("word"));
    declarer.declareStream("news", new Fields("text"));
  }

  private static final class Spout extends ShellSpout implements IRichSpout {
    Spout() {
      super("bash", "probe.sh", "spout");
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declare(declarer);
    }

    @Override
    public Map<String, Object> getComponentConfiguration() {
      return Map.of();
    }
  }

  private static final class Bolt extends ShellBolt implements IRichBolt {
    Bolt() {
      super("bash", "probe.sh", "bolt");
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {
      declare(declarer);
    }

    @Override
    public Map<String, Object> getComponentConfiguration() {
      return Map.of();
    }
  }

  @Rule(
      number = "16.1",
      title = "Shell spouts and bolts run from the jar's resources",
      onCluster = WORKER_PROCESS)
  void protocol(EngineUnderTest engine) {
    Trace trace = engine.observe(SHELLS);
    assertThat(trace.of("sink").received()).containsExactly("tide!", "bay!");
    assertThat(trace.of("news").received())
        .filteredOn(text -> !text.startsWith("pid "))
        .containsExactlyInAnyOrder("ack tide", "fail bad", "ack bay", "went to [4]", "went to [4]");
  }

  @Rule(number = "16.2", title = "Subprocesses end with their topology", onCluster = WORKER_PROCESS)
  void killed(EngineUnderTest engine) {
    assertThat(engine.observe(SHELLS).fact("running")).isEqualTo("2");
  }

  @Rule(
      number = "16.3",
      title = "The death of a subprocess fails its task",
      onCluster = CLUSTER_FORM)
  void died(EngineUnderTest engine) {
    TopologyBuilder builder =
        pair(
            new ProbeSpout("word")
                .always(
                    task -> {
                      task.out().emit(new Values("die"));
                      Thread.sleep(50);
                    }),
            new Bolt());
    String error = "Pipe to subprocess seems to be broken|Broken pipe|Stream closed";
    if (engine.isCluster()) {
      var unused = CrashRules.replacingTheWorker(engine, builder, "bolt", error);
      return;
    }
    Trace trace = engine.runAlone(0, CrashRules.crashing(builder, Map.of()));
    assertThat(trace.fact("status")).isEqualTo("1");
    assertThat(trace.fact("output")).containsPattern(error);
  }
}
