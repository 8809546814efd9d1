package dev.landfall.internal.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.StreamSpec;
import dev.landfall.internal.plan.Submission;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.testing.TestWordCounter;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.api.Test;

class RunStatsTest {
  private static final int BOLT = 1;

  @Test
  void everyCountReachesTheMasterThroughASupervisor() throws Exception {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("spout", new TestWordSpout());
    builder.setBolt("bolt", new TestWordCounter()).shuffleGrouping("spout");
    Plan plan =
        Plan.of(
            Submission.of(
                "counts", Map.of(Config.TOPOLOGY_ACKER_EXECUTORS, 0), builder.createTopology()));
    RunStats worker = new RunStats(plan);
    int next = 1;
    // Long enough for the windows to differ.
    for (int step = 0; step < 300; step++) {
      for (StreamSpec stream : plan.streams()) {
        Counts counts = worker.of(BOLT, stream);
        counts.received += next++;
        counts.emitted += next++;
        counts.transferred += next++;
        counts.acked += next++;
        counts.failed += next++;
        counts.ackLatency().sample(next++);
        counts.executeLatency().sample(next++);
      }
      worker.moveWindows();
    }

    RunStats master = pass(pass(worker, plan), plan);

    for (Window window : Window.values()) {
      assertThat(master.byStream(List.of(BOLT), window))
          .usingRecursiveComparison()
          .isEqualTo(worker.byStream(List.of(BOLT), window));
    }
    assertThat(master.total(List.of(BOLT), Window.TEN_MINUTES, stream -> true).acked)
        .isPositive()
        .isLessThan(master.total(List.of(BOLT), Window.ALL_TIME, stream -> true).acked);
  }

  private static RunStats pass(RunStats from, Plan plan) {
    RunStats to = new RunStats(plan);
    to.absorb(
        Utils.javaDeserialize(
            Utils.javaSerialize(from.snapshot(List.of(BOLT))), RunStats.Snapshot.class));
    return to;
  }
}
