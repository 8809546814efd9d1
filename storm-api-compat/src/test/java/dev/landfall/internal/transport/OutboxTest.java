package dev.landfall.internal.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.internal.acking.Ids;
import dev.landfall.internal.plan.Locality;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.plan.Submission;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.testing.TestWordCounter;
import org.apache.storm.testing.TestWordSpout;
import org.apache.storm.topology.TopologyBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class OutboxTest {
  private static final int BOLT = 1;
  private static final int SPOUT = 2;

  private Inboxes inboxes;
  private long nanos;
  private Runnable onDirty = () -> {};
  private final OutputQueue output = new OutputQueue();
  private final FeedbackQueue feedback = new FeedbackQueue();

  private Outbox outboxOf(int task, int ackers) throws Exception {
    return outboxOf(task, Locality.ANY, Map.of(Config.TOPOLOGY_ACKER_EXECUTORS, ackers));
  }

  private Outbox spoutsOutboxBetweenProcesses() throws Exception {
    return outboxOf(
        SPOUT,
        Locality.BY_WORKER,
        Map.of(Config.TOPOLOGY_ACKER_EXECUTORS, 0, Config.TOPOLOGY_WORKERS, 2));
  }

  private Outbox outboxOf(int task, Locality locality, Map<String, Object> conf) throws Exception {
    TopologyBuilder builder = new TopologyBuilder();
    builder.setSpout("Spout", new TestWordSpout());
    builder.setBolt("Bolt", new TestWordCounter()).shuffleGrouping("Spout");
    Plan plan = Plan.of(Submission.of("large", conf, builder.createTopology()));
    inboxes = new Inboxes(plan, locality, 0, () -> nanos, (receiver, cause) -> {});
    return new Outbox(
        inboxes,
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
        },
        () -> onDirty.run());
  }

  @Test
  void aTaskThatOverflowsItsStackInAnAckCanStillFailItsInput() throws Exception {
    Outbox outbox = outboxOf(BOLT, 1);
    onDirty =
        () -> {
          throw new StackOverflowError();
        };
    assertThatThrownBy(() -> outbox.report(AckBatch.Kind.ACK, Ids.root(SPOUT, 1), 1))
        .isInstanceOf(StackOverflowError.class);

    outbox.report(AckBatch.Kind.FAIL, Ids.root(SPOUT, 1), 0);
    outbox.flush();

    List<BatchRecord> sent = new ArrayList<>();
    feedback.drainTo(sent::add);
    assertThat(sent).hasSize(1);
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
    output.poll();
    assertThat(outbox.isCongested()).isFalse();
  }

  @ParameterizedTest
  @EnumSource(names = {"ONE_JVM", "BY_WORKER"})
  void largeTuplesFillTheQueueOfASlowBoltByTheirBytes(Locality locality) throws Exception {
    Outbox outbox = outboxOf(SPOUT, locality, Map.of(Config.TOPOLOGY_ACKER_EXECUTORS, 0));
    Inbox inbox = inboxes.inboxOf(BOLT);
    int sent = 0;
    for (; !outbox.isCongested() && sent < 100; sent++) {
      nanos += 1_000_000;
      outbox.add(BOLT, SPOUT, 0, List.of(new byte[1 << 20]));
      outbox.flush();
      for (BatchRecord record = output.poll(); record != null; record = output.poll()) {
        inboxes.deliver(record, BOLT);
      }
    }
    assertThat(sent).isBetween(8, 66);
    assertThat(inbox.load()).isEqualTo(1);

    for (Message message = inbox.poll(); message != null; message = inbox.poll()) {
      inbox.done((Message.Tuples) message);
    }
    assertThat(outbox.isCongested()).isFalse();
    assertThat(inbox.bytes()).isZero();
  }

  @Test
  void inTheOnlyWorkerProcessABoltGetsABatchAsSoonAsThatHas1024Tuples() throws Exception {
    Outbox outbox = outboxOf(SPOUT, Locality.BY_WORKER, Map.of(Config.TOPOLOGY_ACKER_EXECUTORS, 0));
    for (int i = 0; i < 1500; i++) {
      outbox.add(BOLT, SPOUT, 0, List.of("word"));
    }

    assertThat(inboxes.inboxOf(BOLT).poll())
        .isInstanceOfSatisfying(
            Message.Tuples.class, tuples -> assertThat(tuples.batch().size()).isEqualTo(1024));
  }

  @Test
  void largeTuplesFromAnotherWorkerFloodTheQueueByTheirBytes() throws Exception {
    Outbox outbox = spoutsOutboxBetweenProcesses();
    int sent = 0;
    for (; !inboxes.inboxOf(BOLT).isFlooded() && sent < 100; sent++) {
      outbox.add(BOLT, SPOUT, 0, List.of(new byte[1 << 20]));
      outbox.flush();
      for (BatchRecord record = output.poll(); record != null; record = output.poll()) {
        inboxes.deliver(record, BOLT);
      }
    }

    assertThat(sent).isBetween(8, 64);
  }

  @ParameterizedTest
  @CsvSource({"127, 2", "128, 8"})
  void whatABlockedComponentHasEmittedLeavesItsProcessWithinSoManyTicks(int tuples, int ticks)
      throws Exception {
    Outbox outbox = spoutsOutboxBetweenProcesses();

    for (int batch = 0; batch < 2; batch++) {
      add(tuples, outbox);
      for (int tick = 0; tick < ticks; tick++) {
        assertThat(output.size()).isEqualTo(batch);
        outbox.flushIfStale();
      }
      assertThat(output.size()).isEqualTo(batch + 1);
    }
  }

  @Test
  void anExecutorWithoutInputHoldsNothingBack() throws Exception {
    Outbox outbox = spoutsOutboxBetweenProcesses();
    add(1000, outbox);

    outbox.flush();

    assertThat(output.size()).isEqualTo(1);
    assertThat(outbox.isEmpty()).isTrue();
  }

  private static void add(int tuples, Outbox outbox) {
    for (int i = 0; i < tuples; i++) {
      outbox.add(BOLT, SPOUT, 0, List.of("word"));
    }
  }
}
