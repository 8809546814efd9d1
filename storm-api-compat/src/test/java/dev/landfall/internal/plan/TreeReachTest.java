package dev.landfall.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.driver.DriverTest;
import dev.landfall.driver.ScriptedBolt;
import dev.landfall.driver.TopologyTestDriver;
import java.util.Set;
import org.apache.storm.metric.LoggingMetricsConsumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TreeReachTest extends DriverTest {
  @BeforeEach
  void useThreeWorkers() {
    conf.setNumWorkers(3);
    conf.registerMetricsConsumer(LoggingMetricsConsumer.class, 3);
  }

  @Test
  void aShuffleReachesEachWorkerOfItsReceiver() {
    builder.setBolt("first", ScriptedBolt.relaying(), 3).localOrShuffleGrouping("spout");
    builder.setBolt("last", ScriptedBolt.holding(), 3).shuffleGrouping("first");

    assertThat(reach()).containsExactlyInAnyOrder(0, 1, 2);
  }

  @Test
  void localOrShuffleAndMetricsLeadToNoOtherWorker() {
    builder.setBolt("bolt", ScriptedBolt.holding(), 3).localOrShuffleGrouping("spout");

    assertThat(reach()).hasSize(1);
  }

  @Test
  void globalReachesOnlyTheLowestTask() {
    builder.setBolt("bolt", ScriptedBolt.holding(), 4).globalGrouping("spout");

    assertThat(reach()).containsExactlyInAnyOrder(0, 1);
  }

  private Set<Integer> reach() {
    Plan plan = TopologyTestDriver.planOf(builder, conf);
    return TreeReach.workersOf(plan, plan.component("spout").executors().get(0));
  }
}
