package dev.landfall.cluster.internal.control;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.internal.assignment.SupervisorReport;
import dev.landfall.internal.link.TopologySettings;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.Submission;
import dev.landfall.internal.routing.Load;
import java.util.List;
import java.util.Map;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.utils.Time;
import org.junit.jupiter.api.Test;

class TopologyMasterTest {
  private static final Load EMPTY = Load.exactly(0);
  private static final Load BUSY = Load.exactly(0.5);

  @Test
  void loadsOfAJvmThatHasStoppedReportingAreNotPassedOn() throws Exception {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("spout", new TestWordSpout(), 2);
    TopologyMaster master =
        new TopologyMaster(Plan.of(Submission.of("loads", Map.of(), builder.createTopology())), 0);
    try (Time.SimulatedTime unused = new Time.SimulatedTime()) {
      report(master, 1, EMPTY);
      assertThat(master.update().loads()).isEmpty();

      report(master, 2, BUSY);
      assertThat(master.update().loads()).isEqualTo(Map.of(1, EMPTY, 2, BUSY));

      Time.advanceTimeSecs(4);
      report(master, 2, BUSY);
      assertThat(master.update().loads()).isEqualTo(Map.of(2, BUSY));
    }
  }

  private static void report(TopologyMaster master, int task, Load load) {
    master.absorb(
        0,
        new Heartbeat(
            0,
            master.currentStatus(),
            new SupervisorReport("supervisor", 1, 0, 0, Map.of(), Map.of(), 0, List.of()),
            master.stats().snapshot(List.of()),
            Map.of(task, load),
            TopologySettings.AS_SUBMITTED,
            List.of()));
  }
}
