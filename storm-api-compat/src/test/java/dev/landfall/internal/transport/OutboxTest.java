package dev.landfall.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.internal.acking.Ids;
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

  private final OutputQueue output = new OutputQueue();
  private final FeedbackQueue feedback = new FeedbackQueue();

  private Outbox outboxOf(int task, int ackers) throws Exception {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("Spout", new TestWordSpout());
    builder.setBolt("Bolt", new TestWordCounter()).shuffleGrouping("Spout");
    Plan plan =
        Plan.of(
            Submission.of(
                "large",
                Map.of(Config.TOPOLOGY_ACKER_EXECUTORS, ackers),
                builder.createTopology()));
    return new Outbox(
        new Inboxes(plan, Locality.ANY, 0, System::nanoTime, (receiver, cause) -> {}),
        plan.executorOf(task),
        plan.submission().conf(),
        output,
        new FeedbackChannel() {
          @Override
          public void send(BatchRecord record) {
            feedback.add(record);
          }

          @Override
          public boolean isFull() {
            return feedback.isFull();
          }
        });
  }

  @Test
  void acksHoldTheSenderBackUntilTheFeedbackChannelHasCarriedThem() throws Exception {
    Outbox outbox = outboxOf(BOLT, 1);

    for (int ack = 0; ack < OutputQueue.MAX_BYTES / Long.BYTES; ack++) {
      outbox.report(AckBatch.Kind.ACK, Ids.root(SPOUT, ack), ack);
    }
    outbox.flush();
    assertThat(outbox.isCongested()).isTrue();

    feedback.drainTo(record -> {});
    assertThat(outbox.isCongested()).isFalse();
  }

  @Test
  void largeTuplesHoldTheSenderBackUntilTheEngineTakesThem() throws Exception {
    Outbox outbox = outboxOf(SPOUT, 0);
    List<Object> half = List.of(new byte[OutputQueue.MAX_BYTES / 2]);

    outbox.add(BOLT, SPOUT, 0, half);
    outbox.flush();
    assertThat(outbox.isCongested()).isFalse();

    outbox.add(BOLT, SPOUT, 0, half);
    outbox.flush();
    assertThat(outbox.isCongested()).isTrue();

    output.poll();
    assertThat(outbox.isCongested()).isFalse();
  }
}
