package dev.landfall.internal.transport;

import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One executor's queue. Adding never blocks: senders hold themselves back when they see it {@link
 * #isFull}. Any thread may add; only the executor's thread takes.
 */
public final class Inbox {
  /** The executor's thread, as its inbox sees it. */
  public interface Reader {
    /** Ends the thread's present wait, or else its next one. */
    void wake();

    boolean isCurrentThread();
  }

  private record BatchId(long handle, int task) {}

  /** However large they are, so many tuples may wait, or sender and receiver would take turns. */
  private static final int LEAST_TUPLES = 2;

  private final int capacity;
  private final long maxBytes;
  private final Queue<Message> messages = new ConcurrentLinkedQueue<>();
  private final Map<BatchId, InFlightBatch> expected = new ConcurrentHashMap<>();

  /** Tuples that are queued or being executed, and those that this JVM has sent on their way. */
  private final AtomicLong backlog = new AtomicLong();

  /** About how much heap the backlog takes. */
  private final AtomicLong bytes = new AtomicLong();

  /**
   * The part of that which has come round a cycle. It holds no sender back, since those tuples may
   * go round until more input comes. The {@link CycleLimit} bounds it.
   */
  private final AtomicLong feedbackBytes = new AtomicLong();

  /** The part of the backlog that has arrived. */
  private final AtomicLong arrived = new AtomicLong();

  /** Acks and actions that are on their way, queued or being handled. */
  private final AtomicLong others = new AtomicLong();

  private final AtomicLong executed = new AtomicLong();

  private volatile @Nullable Reader reader;

  /** It is full at that many tuples, or bytes. */
  Inbox(int capacity, long maxBytes) {
    this.capacity = capacity;
    this.maxBytes = maxBytes;
  }

  /** Says that the executor lives in this JVM, and on which thread. */
  public void open(Reader executor) {
    reader = executor;
  }

  public void add(Message message) {
    if (message instanceof Message.Tuples tuples) {
      arrived.addAndGet(tuples.batch().size());
      if (tuples.isFeedback()) {
        feedbackBytes.addAndGet(tuples.bytes());
      }
    } else {
      expectOther();
    }
    messages.add(message);
    wake();
  }

  public @Nullable Message poll() {
    return messages.poll();
  }

  public int size() {
    return messages.size();
  }

  /** Gives back the room of a batch that has been executed. */
  public void done(Message.Tuples tuples) {
    TupleBatch batch = tuples.batch();
    bytes.addAndGet(-tuples.bytes());
    if (tuples.isFeedback()) {
      feedbackBytes.addAndGet(-tuples.bytes());
    }
    arrived.addAndGet(-batch.size());
    backlog.addAndGet(-batch.size());
    executed.addAndGet(batch.size());
  }

  /** Says that a message which holds no tuples has been handled. */
  public void doneWithOther() {
    others.decrementAndGet();
  }

  /** Whether any message from this JVM is on its way, or any at all is queued or being handled. */
  public boolean hasWork() {
    return hasBacklog() || others.get() > 0;
  }

  void expectOther() {
    others.incrementAndGet();
  }

  public void wake() {
    Reader executor = reader;
    if (executor != null) {
      executor.wake();
    }
  }

  void wakeFromOtherThread() {
    Reader executor = reader;
    if (executor != null && !executor.isCurrentThread()) {
      executor.wake();
    }
  }

  long executed() {
    return executed.get();
  }

  long backlog() {
    return backlog.get();
  }

  long arrivals() {
    return arrived.get();
  }

  public boolean hasArrivals() {
    return arrived.get() > 0;
  }

  public boolean hasBacklog() {
    return backlog.get() > 0;
  }

  /** From 0 for empty to 1 for full. */
  public double load() {
    return Math.min(
        1, Math.max((double) backlog.get() / capacity, (double) bytes.get() / maxBytes));
  }

  /** Whether an engine should stop taking batch records from other JVMs. */
  public boolean isFlooded() {
    return isFullWith(arrived.get());
  }

  public boolean isFull() {
    return isFullWith(backlog.get());
  }

  private boolean isFullWith(long tuples) {
    return tuples >= capacity
        || (tuples > LEAST_TUPLES && bytes.get() - feedbackBytes.get() >= maxBytes);
  }

  long bytes() {
    return bytes.get();
  }

  boolean isOpen() {
    return reader != null;
  }

  /** Counts a batch that is about to be added, and was not expected. */
  void count(int tuples, long ofTuples) {
    backlog.addAndGet(tuples);
    bytes.addAndGet(ofTuples);
  }

  /** Counts a batch from this JVM, from the moment that it is sent. */
  void expect(long handle, int task, InFlightBatch inFlight, int tuples) {
    count(tuples, inFlight.bytes);
    expected.put(new BatchId(handle, task), inFlight);
  }

  @Nullable InFlightBatch take(long handle, int task) {
    return expected.remove(new BatchId(handle, task));
  }
}
