package dev.landfall.conformance.internal.rules;

import static dev.landfall.conformance.internal.harness.ClusterPath.SEVERAL_WORKERS;
import static dev.landfall.conformance.internal.rules.Fixtures.TWO_WORKERS;
import static dev.landfall.conformance.internal.rules.Fixtures.spoutOnly;
import static dev.landfall.conformance.internal.rules.Fixtures.with;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.internal.harness.EngineUnderTest;
import dev.landfall.conformance.internal.harness.Rule;
import dev.landfall.conformance.internal.probe.ProbeBolt;
import dev.landfall.conformance.internal.probe.ProbeSpout;
import dev.landfall.conformance.internal.trace.Trace;
import java.util.stream.IntStream;
import org.apache.storm.Config;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Values;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Section 3: how shuffle follows load. */
@Execution(ExecutionMode.CONCURRENT)
class LoadRules {
  private static final int IN_A_ROW = 200;

  @Rule(
      number = "3.17",
      title = "Load-aware shuffle passes over a task that lags",
      onCluster = SEVERAL_WORKERS)
  void passesOver(EngineUnderTest engine) {
    var unused =
        engine.run(
            run -> {
              run.submit(
                  halfStuck(),
                  with(TWO_WORKERS, Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE, 2048));
              run.await(
                  IN_A_ROW + " tuples in a row at the tasks that work", LoadRules::hasUnbrokenRun);
              assertThat(run.trace().kind("stuck").size()).isBetween(1, 2);
              run.journal().signal("go on");
            });
  }

  /** In each of the two workers, one of two tasks sticks at its first tuple. */
  private static TopologyBuilder halfStuck() {
    TopologyBuilder builder =
        spoutOnly(
            new ProbeSpout("n")
                .times(
                    Integer.MAX_VALUE,
                    (task, n) -> {
                      Thread.sleep(5);
                      task.out().emit(new Values(n));
                    }));
    ProbeBolt bolt =
        new ProbeBolt()
            .acking(
                (task, tuple) -> {
                  if (task.context().getThisTaskIndex() < 2) {
                    task.journal().note("stuck");
                    task.journal().awaitSignal("go on");
                  }
                });
    builder.setBolt("bolt", bolt, 4).shuffleGrouping("spout");
    return builder;
  }

  private static boolean hasUnbrokenRun(Trace trace) {
    int[] numbers =
        trace.of("bolt").received().stream().mapToInt(Integer::parseInt).sorted().toArray();
    return IntStream.range(IN_A_ROW, numbers.length)
        .anyMatch(i -> numbers[i] - numbers[i - IN_A_ROW] == IN_A_ROW);
  }
}
