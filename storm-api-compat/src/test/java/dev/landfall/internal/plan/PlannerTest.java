package dev.landfall.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.testing.TestWordCounter;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.tuple.Fields;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PlannerTest {
  private final TopologyBuilder builder = new TopologyBuilder();

  @BeforeEach
  void addSpout() {
    builder.setSpout("spout", new TestWordSpout());
  }

  private Plan plan(Map<String, Object> conf) throws InvalidTopologyException {
    return Plan.of(Submission.of("test", conf, builder.createTopology()));
  }

  @Test
  void tasksExecutorsAndWorkersAreKeptApart() throws Exception {
    builder.setBolt("Count", new TestWordCounter(), 3).setNumTasks(7).shuffleGrouping("spout");

    Plan plan = plan(Map.of(Config.TOPOLOGY_WORKERS, 2));

    assertThat(plan.executors())
        .extracting(each -> each.component() + each.tasks() + " in " + each.worker())
        .containsExactly(
            "Count[1, 2, 3] in 0",
            "Count[4, 5] in 1",
            "Count[6, 7] in 0",
            "__acker[8] in 1",
            "__acker[9] in 0",
            "spout[10] in 1");
    assertThat(plan.components()).extracting(Component::id).containsExactly("spout", "Count");
  }

  @Test
  void onlyTheEdgesThatCloseACycleGoBack() throws Exception {
    builder.setBolt("b", new TestWordCounter()).shuffleGrouping("spout").shuffleGrouping("a");
    builder.setBolt("a", new TestWordCounter()).allGrouping("b").allGrouping("a");

    Plan plan = plan(Map.of());

    assertThat(plan.edges())
        .extracting(edge -> edge.from() + (edge.isFeedback() ? " back to " : " to ") + edge.to())
        .containsExactlyInAnyOrder("spout to b", "b to a", "a back to a", "a back to b");
    assertThat(plan.components()).extracting(Component::id).containsExactly("spout", "b", "a");
  }

  @Test
  void aPlanSurvivesPacking() throws Exception {
    builder.setBolt("count", new TestWordCounter(), 2).fieldsGrouping("spout", new Fields("word"));
    Plan plan = plan(Map.of());

    Plan copy = new PackedPlan(plan, new RunMode.Remote()).unpack();

    assertThat(copy.runId()).isEqualTo(plan.runId());
    assertThat(copy.components()).isEqualTo(plan.components());
    assertThat(copy.edges()).isEqualTo(plan.edges());
    assertThat(copy.submission()).isEqualTo(plan.submission());
  }
}
