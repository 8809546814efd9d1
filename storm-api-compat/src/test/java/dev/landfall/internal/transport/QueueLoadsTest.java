package dev.landfall.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.internal.plan.Locality;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.Submission;
import dev.landfall.internal.routing.Load;
import dev.landfall.internal.runtime.JvmServices;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.storm.Config;
import org.apache.storm.testing.TestWordCounter;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class QueueLoadsTest {
  private static final int HERE = 1;
  private static final int ELSEWHERE = 2;

  private long seconds;
  private Inbox inbox;
  private QueueLoads loads;

  @BeforeEach
  void openOneOfTwoTasks() throws Exception {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("spout", new TestWordSpout());
    builder.setBolt("bolt", new TestWordCounter(), 2).shuffleGrouping("spout");
    Map<String, Object> conf =
        Map.of(
            Config.TOPOLOGY_ACKER_EXECUTORS, 0, Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE, 1024);
    Plan plan = Plan.of(Submission.of("loads", conf, builder.createTopology()));
    Inboxes inboxes = new Inboxes(plan, Locality.ANY, 0, System::nanoTime, (task, cause) -> {});
    inbox = inboxes.inboxOf(HERE);
    inbox.open(new JvmServices().newThread("never started", () -> 0));
    loads = new QueueLoads(inboxes, () -> TimeUnit.SECONDS.toNanos(seconds));
  }

  @Test
  void aSurveyLeavesOutWhatTheTaskWorksOffInTwoSeconds() {
    inbox.count(896, 0);
    assertThat(loads.survey(List.of(HERE))).containsEntry(HERE, new Load(0, 0.875));

    inbox.done(new Message.Tuples(HERE, batchOf(128), 0, false));
    seconds++;

    assertThat(loads.survey(List.of(HERE))).containsEntry(HERE, new Load(0.5, 0.75));
    assertThat(loads.survey(List.of(HERE))).containsEntry(HERE, new Load(0.5, 0.75));
  }

  @Test
  void aFewLargeTuplesThatAreSoonWorkedOffAreNoLag() {
    inbox.count(100, 100_000_000);
    var unused = loads.survey(List.of(HERE));

    inbox.done(new Message.Tuples(HERE, batchOf(80), 20_000_000, false));
    seconds++;

    assertThat(loads.survey(List.of(HERE))).containsEntry(HERE, new Load(0, 1));
  }

  @Test
  void reportedLoadsCountOnlyForOtherJvmsAndOnlyWhileFresh() {
    Load reported = new Load(0.5, 0.75);
    loads.update(Map.of(HERE, reported, ELSEWHERE, reported));

    assertThat(loads.of(HERE)).isEqualTo(Load.exactly(0));
    assertThat(loads.of(ELSEWHERE)).isEqualTo(reported);

    seconds += 3;
    assertThat(loads.of(ELSEWHERE)).isEqualTo(Load.UNKNOWN);
  }

  private static TupleBatch batchOf(int tuples) {
    TupleBatch batch = new TupleBatch(false, true, tuples, true);
    for (int i = 0; i < tuples; i++) {
      batch.add(3, 0, List.of(), null);
    }
    return batch;
  }
}
