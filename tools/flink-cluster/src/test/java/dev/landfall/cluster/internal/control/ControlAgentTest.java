package dev.landfall.cluster.internal.control;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.internal.plan.PackedPlan;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.RunMode;
import dev.landfall.internal.plan.Submission;
import dev.landfall.internal.supervisor.Supervisor;
import java.util.Map;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The master sends its update again unless a heartbeat names it. */
class ControlAgentTest {
  private TopologyMaster master;
  private Supervisor supervisor;
  private ControlAgent agent;

  @BeforeEach
  void start() throws Exception {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("spout", new TestWordSpout());
    Plan plan = Plan.of(Submission.of("agent", Map.of(), builder.createTopology()));
    master = new TopologyMaster(plan, 0);
    supervisor = Supervisor.of(new PackedPlan(plan, new RunMode.Cluster()));
    agent = ControlAgent.of(supervisor);
  }

  @AfterEach
  void release() {
    supervisor.release();
  }

  @Test
  void aHeartbeatNamesTheUpdateThatWasApplied() {
    agent.apply(master.update());

    assertThat(agent.heartbeat().appliedUpdate()).isEqualTo(master.update().id());
  }

  @Test
  void aHeartbeatShowsThatAnUpdateWasLost() {
    agent.apply(master.update());
    master.deactivate();

    assertThat(agent.heartbeat().appliedUpdate()).isNotEqualTo(master.update().id());
    assertThat(agent.state()).isEqualTo(TopologyStatus.State.ACTIVE);

    agent.apply(master.update());

    assertThat(agent.heartbeat().appliedUpdate()).isEqualTo(master.update().id());
    assertThat(agent.state()).isEqualTo(TopologyStatus.State.INACTIVE);
  }
}
