package dev.landfall.driver;

import dev.landfall.internal.executor.Executor;
import dev.landfall.internal.plan.ExecutorSpec;
import dev.landfall.internal.plan.Locality;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.runtime.TopologyRuntime;
import dev.landfall.internal.transport.BatchRecord;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;

/**
 * Carries batch records as Flink or Beam would: as bytes, late, in order between two executors, and
 * with back pressure on forward edges. Between JVMs it can also drop them.
 */
final class FakeEngine {
  /** The records that one sender may have on forward edges before the engine takes no more. */
  private static final int CAPACITY = 4;

  private static final long RETRY_NANOS = Duration.ofMillis(1).toNanos();

  /** An executor that has been started, and where. */
  record Subtask(Executor executor, TopologyRuntime runtime, SimulatedJvm jvm) {}

  private record Channel(int sender, int receiver, boolean isFeedback) {}

  private record Delivery(BatchRecord record, int task) {}

  private final Plan plan;
  private final Locality locality;
  private final EventLoop events;
  private final Map<Integer, Subtask> subtasks = new HashMap<>();
  private final Map<Channel, Deque<Delivery>> channels = new HashMap<>();

  /** By sending executor. */
  private final int[] forwardRecords;

  long maxDelayNanos = Duration.ofMillis(1).toNanos();
  double dropRate;

  FakeEngine(Plan plan, Locality locality, EventLoop events) {
    this.plan = plan;
    this.locality = locality;
    this.events = events;
    forwardRecords = new int[plan.executors().size()];
  }

  /** Places executors as the runners do: all together, by worker, or by subtask index. */
  int jvmOf(ExecutorSpec executor) {
    return switch (locality) {
      case ONE_JVM -> 0;
      case BY_WORKER -> executor.worker();
      case ANY -> executor.index();
    };
  }

  void connect(Subtask subtask) {
    subtasks.put(subtask.executor().spec().id(), subtask);
    subtask.executor().onReady(() -> events.soon(() -> takeOutput(subtask)));
  }

  Optional<Executor> executorOf(ExecutorSpec spec) {
    return Optional.ofNullable(subtasks.get(spec.id())).map(Subtask::executor);
  }

  void sendFeedback(BatchRecord record) {
    send(record, record.task(), true);
  }

  /** Forgets a JVM's executors, and all records that are on their way to or from them. */
  void disconnect(int jvm) {
    IntPredicate isThere = executor -> jvmOf(plan.executors().get(executor)) == jvm;
    subtasks.keySet().removeIf(isThere::test);
    for (Channel channel : List.copyOf(channels.keySet())) {
      if (isThere.test(channel.sender()) || isThere.test(channel.receiver())) {
        Deque<Delivery> lost = channels.remove(channel);
        free(channel, lost.size());
        lost.clear();
      }
    }
  }

  boolean isEmpty() {
    return channels.values().stream().allMatch(Deque::isEmpty);
  }

  private void takeOutput(Subtask subtask) {
    ExecutorSpec sender = subtask.executor().spec();
    if (subtask.jvm().isDead()
        || subtask.runtime().state().failure().isDone()
        || forwardRecords[sender.id()] >= CAPACITY) {
      return;
    }
    subtask
        .executor()
        .ship(
            record -> {
              for (int task : record.receivers(plan)) {
                // On a cluster the sender has delivered to its own worker already.
                if (locality != Locality.BY_WORKER
                    || plan.executorOf(task).worker() != sender.worker()) {
                  send(record, task, false);
                }
              }
            });
  }

  private void send(BatchRecord record, int task, boolean isFeedback) {
    ExecutorSpec receiver = plan.executorOf(task);
    if (jvmOf(receiver) != jvmOf(plan.executors().get(record.sender()))
        && events.random.nextDouble() < dropRate) {
      return;
    }
    Channel channel = new Channel(record.sender(), receiver.id(), isFeedback);
    Deque<Delivery> queue = channels.computeIfAbsent(channel, unused -> new ArrayDeque<>());
    queue.add(new Delivery(copy(record), task));
    if (!isFeedback) {
      forwardRecords[record.sender()]++;
    }
    if (queue.size() == 1) {
      deliverLater(channel, queue);
    }
  }

  private void deliverLater(Channel channel, Deque<Delivery> queue) {
    events.after(events.random.nextLong(1 + maxDelayNanos), () -> deliver(channel, queue));
  }

  private void deliver(Channel channel, Deque<Delivery> queue) {
    if (queue.isEmpty()) {
      return;
    }
    Subtask receiver = subtasks.get(channel.receiver());
    if (receiver == null || (!channel.isFeedback() && receiver.executor().isFlooded())) {
      events.after(RETRY_NANOS, () -> deliver(channel, queue));
      return;
    }
    Delivery next = queue.remove();
    if (!queue.isEmpty()) {
      deliverLater(channel, queue);
    }
    receiver.runtime().inboxes().deliver(next.record(), next.task());
    free(channel, 1);
  }

  private void free(Channel channel, int records) {
    if (!channel.isFeedback()) {
      forwardRecords[channel.sender()] -= records;
      Subtask sender = subtasks.get(channel.sender());
      if (sender != null) {
        events.soon(() -> takeOutput(sender));
      }
    }
  }

  private static BatchRecord copy(BatchRecord record) {
    try {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      record.writeTo(new DataOutputStream(bytes));
      return BatchRecord.readFrom(
          new DataInputStream(new ByteArrayInputStream(bytes.toByteArray())));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
