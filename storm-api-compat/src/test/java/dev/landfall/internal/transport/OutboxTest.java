package dev.landfall.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.internal.plan.Locality;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.Submission;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.testing.TestWordCounter;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.junit.jupiter.api.Test;

class OutboxTest {
  private static final int BOLT = 1;
  private static final int SPOUT = 2;

  @Test
  void largeTuplesHoldTheSenderBackUntilTheEngineTakesThem() throws Exception {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("spout", new TestWordSpout());
    builder.setBolt("bolt", new TestWordCounter()).shuffleGrouping("spout");
    Plan plan =
        Plan.of(
            Submission.of(
                "large", Map.of(Config.TOPOLOGY_ACKER_EXECUTORS, 0), builder.createTopology()));
    Shipments shipments = new Shipments();
    Outbox outbox =
        new Outbox(
            new Exchange(plan, Locality.ANY, (task, cause) -> {}),
            plan.executorOf(SPOUT),
            plan.submission().conf(),
            shipments,
            parcel -> {});
    List<Object> half = List.of(new byte[Shipments.MAX_BYTES / 2]);

    outbox.add(BOLT, SPOUT, 0, half);
    outbox.flush();
    assertThat(outbox.isCongested()).isFalse();

    outbox.add(BOLT, SPOUT, 0, half);
    outbox.flush();
    assertThat(outbox.isCongested()).isTrue();

    shipments.poll();
    assertThat(outbox.isCongested()).isFalse();
  }
}
