package dev.landfall.internal.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.Submission;
import dev.landfall.internal.routing.Load;
import java.util.List;
import java.util.Map;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.utils.Time;
import org.junit.jupiter.api.Test;

class DeskTest {
  private static final Load EMPTY = Load.exactly(0);
  private static final Load BUSY = Load.exactly(0.5);

  @Test
  void loadsOfAJvmThatHasStoppedReportingAreNotPassedOn() throws Exception {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("spout", new TestWordSpout(), 2);
    Desk desk = new Desk(Plan.of(Submission.of("loads", Map.of(), builder.createTopology())), 0);
    try (Time.SimulatedTime unused = new Time.SimulatedTime()) {
      report(desk, 1, EMPTY);
      assertThat(desk.loadNews()).isEmpty();

      report(desk, 2, BUSY);
      assertThat(desk.loadNews()).contains(new LoadNews(Map.of(1, EMPTY, 2, BUSY)));

      Time.advanceTimeSecs(4);
      report(desk, 2, BUSY);
      assertThat(desk.loadNews()).contains(new LoadNews(Map.of(2, BUSY)));
    }
  }

  private static void report(Desk desk, int task, Load load) {
    desk.absorb(new Report(desk.order(), desk.stats().snapshot(List.of()), Map.of(task, load)));
  }
}
