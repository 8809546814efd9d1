package dev.landfall.internal.transport;

import dev.landfall.internal.plan.Plan;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import org.apache.storm.Config;
import org.apache.storm.utils.ObjectReader;

/** The inboxes of one run in this JVM, and the way from a parcel back to its batch. Thread safe. */
public final class Exchange {
  private final Plan plan;
  private final boolean isEmbedded;
  private final int capacity;
  private final List<Inbox> inboxes;

  /** Starts at random, so that no handle from another JVM names a batch here. */
  private final AtomicLong handles = new AtomicLong(ThreadLocalRandom.current().nextLong());

  private final LongAdder flushes = new LongAdder();

  /** {@code isEmbedded} says that every executor runs in this JVM, started yet or not. */
  public Exchange(Plan plan, boolean isEmbedded) {
    this.plan = plan;
    this.isEmbedded = isEmbedded;
    int queueSize =
        ObjectReader.getInt(
            plan.submission().conf().get(Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE));
    capacity = queueSize;
    inboxes = plan.executors().stream().map(executor -> new Inbox(queueSize)).toList();
  }

  public Inbox inboxOf(int task) {
    return inboxes.get(plan.executorOf(task).id());
  }

  public boolean isEmbedded() {
    return isEmbedded;
  }

  /** Whether the task runs in this JVM. */
  public boolean holds(int task) {
    return isEmbedded || inboxOf(task).isOpen();
  }

  /** Queues {@code parcel} for one of its receivers. Call it once for each, and in order. */
  public void deliver(Parcel parcel, int task) {
    Inbox inbox = inboxOf(task);
    if (parcel.edge() == Parcel.ACKS) {
      inbox.add(AckBatch.decode(parcel.payload()));
      if (isEmbedded) {
        inbox.doneWithOther(); // Its sender has counted it too.
      }
      return;
    }
    Transit transit = inbox.redeem(parcel.handle(), task);
    TupleBatch batch = transit == null ? null : transit.arrive();
    if (batch == null) {
      if (parcel.payload().length == 0) {
        throw new IllegalStateException(
            "A batch for task %d was passed by reference, but is not in this JVM or was delivered before."
                .formatted(task));
      }
      batch = TupleBatch.decode(parcel.payload(), parcel.task() == Parcel.EVERY_TASK);
      if (transit == null) {
        inbox.count(batch);
      }
    }
    inbox.add(new Message.Tuples(task, batch));
  }

  /** How often an executor has sent on what it had collected. */
  public long flushes() {
    return flushes.sum();
  }

  void countFlush() {
    flushes.increment();
  }

  Plan plan() {
    return plan;
  }

  int capacity() {
    return capacity;
  }

  long nextHandle() {
    return handles.incrementAndGet();
  }
}
