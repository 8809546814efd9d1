package dev.landfall.cli.internal.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.internal.plan.TaskIds;
import java.util.Map;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.utils.Utils;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What Nimbus's own storm.yaml does to task ids. {@code FleetIT} has a rebalance on real Storm. */
class TaskIdComparisonTest {
  @ParameterizedTest
  @CsvSource({
    "topology.message.timeout.secs, true, ''",
    "topology.workers, false, -c topology.workers=3",
    "topology.acker.executors, false, -c topology.acker.executors=3",
    "topology.eventlogger.executors, false, -c topology.eventlogger.executors=3",
    "topology.max.task.parallelism, false, -c topology.max.task.parallelism=3"
  })
  void aSettingOfTheClusterMustComeAlong(String key, boolean isEqual, String options)
      throws Exception {
    var builder = new TopologyBuilder();
    builder.setSpout("words", new TestWordSpout(), 2).setNumTasks(2);
    var stored =
        new StoredTopology(
            builder.createTopology(),
            Map.of(key, 3),
            Utils.merge(Utils.readDefaultConfig(), Map.of(key, 3)));

    TaskIdComparison ids =
        TaskIdComparison.of(
            stored,
            stored.workers(),
            TaskIds.of(stored.topology(), stored.conf()).byComponent(),
            Map.of());

    assertThat(ids.isEqual()).isEqualTo(isEqual);
    assertThat(String.join(" ", ids.options())).isEqualTo(options);
    assertThat(ids.advice()).isEmpty();
  }
}
