package dev.landfall.internal.transport;

import dev.landfall.internal.plan.Edge;
import dev.landfall.internal.plan.ExecutorSpec;
import dev.landfall.internal.plan.Locality;
import dev.landfall.internal.plan.Plan;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import org.apache.storm.Config;
import org.apache.storm.utils.ObjectReader;

/** The inboxes of one run in this JVM, into which an engine delivers batch records. Thread safe. */
public final class Inboxes {
  /** Within these bounds the inboxes share a quarter of the heap. */
  private static final long LEAST_QUEUE_BYTES = 8 << 20;

  private static final long MOST_QUEUE_BYTES = 64 << 20;

  private final Plan plan;
  private final LongSupplier nanos;
  private final int executorsInJvm;
  private final Locality locality;
  private final CycleLimit cycleLimit;
  private final BiConsumer<Integer, Throwable> onOverflow;
  private final int capacity;
  private final int batchSize;
  private final List<Inbox> inboxes;

  private final AtomicLong handles;

  private final Chunks chunks = new Chunks();
  private final QueueLoads loads;
  private final LongAdder flushes = new LongAdder();

  /**
   * @param firstHandle is random, so that no handle from another JVM names a batch in this one
   * @param onOverflow is told of a task for which too much waits behind a feedback edge
   */
  public Inboxes(
      Plan plan,
      Locality locality,
      long firstHandle,
      LongSupplier nanos,
      BiConsumer<Integer, Throwable> onOverflow) {
    handles = new AtomicLong(firstHandle);
    loads = new QueueLoads(this, nanos);
    this.plan = plan;
    this.locality = locality;
    this.onOverflow = onOverflow;
    Map<String, Object> conf = plan.submission().conf();
    capacity = ObjectReader.getInt(conf.get(Config.TOPOLOGY_EXECUTOR_RECEIVE_BUFFER_SIZE));

    batchSize = Math.max(1024, Math.min(4096, capacity / 8));
    cycleLimit = new CycleLimit(conf, capacity);
    this.nanos = nanos;
    executorsInJvm = plan.executors().size() / (keepsWorkersWhole() ? plan.workerCount() : 1);
    long share = Runtime.getRuntime().maxMemory() / 4 / Math.max(1, executorsInJvm);
    long maxBytes = Math.max(LEAST_QUEUE_BYTES, Math.min(MOST_QUEUE_BYTES, share));
    inboxes = plan.executors().stream().map(executor -> new Inbox(capacity, maxBytes)).toList();
  }

  public Inbox inboxOf(int task) {
    return inboxes.get(plan.executorOf(task).id());
  }

  public QueueLoads loads() {
    return loads;
  }

  /** Whether every executor runs in this JVM, started yet or not. */
  public boolean isInOneJvm() {
    return locality == Locality.ONE_JVM;
  }

  /** Whether the task runs in this JVM. */
  public boolean holds(int task) {
    return isInOneJvm() || inboxOf(task).isOpen();
  }

  /** Whether the task runs in the sender's worker, and in this JVM too. */
  boolean shares(ExecutorSpec sender, int task) {
    return plan.executorOf(task).worker() == sender.worker()
        && (keepsWorkersWhole() || holds(task));
  }

  /** Whether all those tasks are in the sender's worker, so that Storm would encode nothing. */
  boolean isWithinWorker(ExecutorSpec sender, List<Integer> tasks) {
    return tasks.stream().allMatch(task -> plan.executorOf(task).worker() == sender.worker());
  }

  boolean keepsWorkersWhole() {
    return locality == Locality.BY_WORKER;
  }

  /** Queues {@code record} for one of its receivers. Call it once for each, and in order. */
  public void deliver(BatchRecord record, int task) {
    Inbox inbox = inboxOf(task);
    if (record.edge() == BatchRecord.ACKS) {
      inbox.add(AckBatch.decode(record.payload()));
      if (isInOneJvm()) {
        inbox.doneWithOther(); // The sender in this JVM has counted the batch as well.
      }
      return;
    }
    Payload payload = chunks.join(record, task);
    if (payload == null) {
      return;
    }
    InFlightBatch inFlight = inbox.take(record.handle(), task);
    TupleBatch batch = inFlight == null ? null : inFlight.arrive();
    if (batch == null) {
      if (payload.head().length == 0) {
        throw new IllegalStateException(
            "A batch for task %d was passed by reference, but is not in this JVM or was delivered before."
                .formatted(task));
      }
      batch =
          TupleBatch.decode(
              payload,
              record.task() == BatchRecord.EVERY_TASK,
              isWithinWorker(plan.executors().get(record.sender()), record.receivers(plan)));
      if (inFlight == null) {
        inbox.count(batch.size(), batch.encodedBytes());
      }
    }
    Edge edge = plan.edges().get(record.edge());
    long bytes = inFlight != null ? inFlight.bytes : batch.encodedBytes();
    queue(new Message.Tuples(task, batch, bytes, edge.isFeedback()), edge, inbox);
  }

  /** Queues a batch that no engine has carried. */
  void handOver(Message.Tuples tuples, Edge edge) {
    Inbox inbox = inboxOf(tuples.task());
    inbox.count(tuples.batch().size(), tuples.bytes());
    queue(tuples, edge, inbox);
  }

  private void queue(Message.Tuples tuples, Edge edge, Inbox inbox) {
    if (edge.isFeedback()) {
      Optional<IllegalStateException> overflow = cycleLimit.check(inbox, tuples.task(), edge);
      if (overflow.isPresent()) {
        onOverflow.accept(tuples.task(), overflow.get());
        return;
      }
    }
    inbox.add(tuples);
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

  BatchSizes newBatchSizes() {
    return new BatchSizes(nanos, executorsInJvm);
  }

  int capacity() {
    return capacity;
  }

  /** The most tuples in a batch. Each batch costs the engine some thread switches. */
  int batchSize() {
    return batchSize;
  }

  long nextHandle() {
    return handles.incrementAndGet();
  }
}
