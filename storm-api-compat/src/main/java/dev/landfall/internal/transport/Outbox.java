package dev.landfall.internal.transport;

import dev.landfall.internal.acking.Ids;
import dev.landfall.internal.plan.Edge;
import dev.landfall.internal.plan.ExecutorSpec;
import dev.landfall.internal.plan.Plan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.storm.Config;
import org.apache.storm.utils.ObjectReader;
import org.jspecify.annotations.Nullable;

/**
 * Collects one executor's tuples and acks into batches. Adding never blocks; the executor takes no
 * more input while the outbox {@link #isCongested}.
 *
 * <p>A component may emit from any thread, so callers of {@link #add} and {@link #report} hold the
 * {@link #lock}, which also guards the routers and the ledger.
 */
public final class Outbox {
  private final OutboxLock lock = new OutboxLock();
  private final Inboxes inboxes;
  private final ExecutorSpec sender;
  private final ValuesCodec codec;
  private final BatchSizes sizes;
  private final OutputQueue output;
  private final FeedbackChannel feedbackChannel;
  private final Runnable onDirty;
  private final boolean checksSerialization;

  /** The writers of tuples and of acks, each by receiving task. */
  private final @Nullable BatchWriter[] writers;

  private final @Nullable AckWriter[] ackWriters;
  private final List<BatchWriter> open = new ArrayList<>();
  private final List<AckWriter> openAcks = new ArrayList<>();
  private final Set<BatchWriter> congested = new HashSet<>();

  /** The open batch that took the last ack, and most likely takes the next. */
  private @Nullable AckBatch lastAcks;

  private int lastSpoutTask;
  private volatile boolean isDirty;
  private volatile boolean isHolding;
  private volatile boolean isStale;
  private volatile boolean mayBeCongested;

  /** {@code onDirty} is told, and must not block, whenever the outbox {@link #isDirty} again. */
  public Outbox(
      Inboxes inboxes,
      ExecutorSpec sender,
      Map<String, Object> conf,
      OutputQueue output,
      FeedbackChannel feedbackChannel,
      Runnable onDirty) {
    this.onDirty = onDirty;
    this.inboxes = inboxes;
    this.sender = sender;
    this.output = output;
    this.feedbackChannel = feedbackChannel;
    codec = new ValuesCodec(conf);
    sizes = inboxes.newBatchSizes();
    checksSerialization =
        ObjectReader.getBoolean(conf.get(Config.TOPOLOGY_TESTING_ALWAYS_TRY_SERIALIZE), false);
    writers = new BatchWriter[inboxes.plan().taskCount() + 1];
    ackWriters = new AckWriter[writers.length];
  }

  public void lock() {
    lock.lock();
  }

  public void unlock() {
    lock.unlock();
  }

  /**
   * Adds a copy of a tuple for {@code task}, and returns the writer in which to anchor it. Returns
   * null and adds nothing if the copy is part of a broadcast that was added for a lower task.
   */
  public @Nullable BatchWriter add(int task, int source, int stream, List<Object> values) {
    BatchWriter writer = writers[task];
    return writer != null && writer.append(source, stream, values)
        ? writer
        : addWithChecks(task, source, stream, values);
  }

  private @Nullable BatchWriter addWithChecks(
      int task, int source, int stream, List<Object> values) {
    BatchWriter writer = writers[task];
    if (writer == null) {
      writer = openWriter(task);
    }
    if (writer.repeatsFor(task)) {
      return null;
    }
    if (writer.isFull()) {
      flush(true);
    }
    writer.add(source, stream, values);
    if (writer.size() == 1) {
      open.add(writer);
      markDirty();
    }
    return writer;
  }

  /**
   * Tells the spout of {@code root} about an ack, a fail or a timeout reset. A tuple that was
   * restored from state may have a root of Storm's, which names no spout here.
   */
  public void report(AckBatch.Kind kind, long root, long edges) {
    AckBatch batch = lastAcks;
    if (batch == null || Ids.spoutTask(root) != lastSpoutTask || !batch.hasRoom()) {
      batch = acksFor(Ids.spoutTask(root));
    }
    if (batch != null) {
      batch.add(kind, root, edges);
    }
  }

  private @Nullable AckBatch acksFor(int spoutTask) {
    AckWriter writer = spoutTask < ackWriters.length ? ackWriters[spoutTask] : null;
    if (writer == null) {
      if (!inboxes.plan().tracksTrees(spoutTask)) {
        return null;
      }
      writer = new AckWriter(inboxes, sender, spoutTask);
      ackWriters[spoutTask] = writer;
    }
    if (writer.isFull()) {
      sendAcks();
    }
    if (writer.isEmpty()) {
      markDirty(); // First, so that no writer is listed without a batch if it throws.
      openAcks.add(writer);
    }
    lastSpoutTask = spoutTask;
    lastAcks = writer.batch();
    return lastAcks;
  }

  /** Sends the open batches, except those that keep growing; see {@link BatchWriter#isDue}. */
  public void flush() {
    flush(false);
  }

  /** {@code isBusy} says that the executor has more to do, and so may well emit more. */
  private void flush(boolean isBusy) {
    if (isEmpty()) {
      return;
    }
    lock.lock();
    try {
      // Acks go first. If a bolt anchors a child to a tuple that it has acked, the tree must end
      // before the ack or fail of that child arrives, as on Storm.
      sendAcks();
      sendTuples(isBusy);
      inboxes.countFlush();
      isHolding = !open.isEmpty();
      isDirty = false;
      isStale = false;
    } finally {
      lock.unlock();
    }
  }

  /**
   * Sends the batches that were already open at the previous call. A timer calls it, so that what a
   * component has emitted leaves even while the component blocks. Returns whether a batch is still
   * open.
   */
  public boolean flushIfStale() {
    if (isEmpty() || !isStale) {
      isStale = !isEmpty();
    } else if (lock.tryLock()) {
      try {
        flush(true);
      } finally {
        lock.unlock();
      }
    }
    return !isEmpty();
  }

  /** Whether something was added since the last flush. */
  public boolean isDirty() {
    return isDirty;
  }

  public boolean isEmpty() {
    return !isDirty && !isHolding;
  }

  /**
   * Whether a receiver or the engine is behind. The receiver of a feedback edge never counts, so no
   * cycle deadlocks.
   */
  public boolean isCongested() {
    if (!mayBeCongested) {
      return false;
    }
    lock.lock();
    try {
      congested.removeIf(writer -> !writer.leadsToFullInbox());
      mayBeCongested = isBehind();
      return mayBeCongested;
    } finally {
      lock.unlock();
    }
  }

  private boolean isBehind() {
    return !congested.isEmpty() || output.isFull(inboxes.capacity()) || feedbackChannel.isFull();
  }

  private void markDirty() {
    if (!isDirty) {
      isDirty = true;
      onDirty.run();
      // If the caller is one of the component's own threads, an idle executor flushes for it.
      inboxes.inboxOf(sender.firstTask()).wakeFromOtherThread();
    }
  }

  private void sendAcks() {
    openAcks.forEach(writer -> writer.send(feedbackChannel));
    openAcks.clear();
    lastAcks = null;
  }

  private void sendTuples(boolean isBusy) {
    boolean hasShipped = false;
    int held = 0;
    for (int i = 0; i < open.size(); i++) {
      BatchWriter writer = open.get(i);
      if (!writer.isDue(isBusy)) {
        open.set(held++, writer);
        continue;
      }
      int size = writer.size();
      for (BatchRecord record : writer.seal(sizes)) {
        if (!writer.edge().isFeedback()) {
          output.add(record, record.bytesToCome() == 0 ? size : 0);
          hasShipped = true;
        } else if (record.payload().length == 0) {
          inboxes.deliver(record, record.task());
        } else {
          feedbackChannel.send(record);
        }
      }
      if (!writer.edge().isFeedback() && writer.leadsToFullInbox()) {
        congested.add(writer);
      }
    }
    open.subList(held, open.size()).clear();
    mayBeCongested = isBehind();
    if (hasShipped) {
      output.signal();
    }
  }

  private BatchWriter openWriter(int task) {
    Plan plan = inboxes.plan();
    String bolt = plan.executorOf(task).component();
    Edge edge =
        plan.edges().stream()
            .filter(each -> each.from().equals(sender.component()) && each.to().equals(bolt))
            .findFirst()
            .orElseThrow();
    List<Integer> receivers = edge.isBroadcast() ? plan.component(bolt).tasks() : List.of(task);
    BatchWriter writer =
        new BatchWriter(inboxes, sender, edge, receivers, codec, checksSerialization);
    receivers.forEach(receiver -> writers[receiver] = writer);
    return writer;
  }
}
