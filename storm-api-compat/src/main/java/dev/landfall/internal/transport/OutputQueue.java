package dev.landfall.internal.transport;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Batch records for forward edges, from when an executor seals them until its engine takes them.
 */
public final class OutputQueue {
  /** Well above a full queue of small tuples, so that only large ones wait for it. */
  static final int MAX_BYTES = 4 * 1024 * 1024;

  private record Entry(BatchRecord record, int tuples) {}

  private final Queue<Entry> queue = new ConcurrentLinkedQueue<>();
  private final AtomicLong tuples = new AtomicLong();
  private final AtomicLong bytes = new AtomicLong();
  private volatile Runnable listener = () -> {};

  /** Sets what tells the engine, from any thread and without blocking, to call {@link #poll}. */
  public void onReady(Runnable newListener) {
    listener = newListener;
    newListener.run();
  }

  public @Nullable BatchRecord poll() {
    Entry next = queue.poll();
    if (next == null) {
      return null;
    }
    tuples.addAndGet(-next.tuples());
    bytes.addAndGet(-next.record().payload().length);
    return next.record();
  }

  public void signal() {
    listener.run();
  }

  void add(BatchRecord record, int size) {
    tuples.addAndGet(size);
    bytes.addAndGet(record.payload().length);
    queue.add(new Entry(record, size));
  }

  public int size() {
    return queue.size();
  }

  boolean isFull(int maxTuples) {
    return tuples.get() >= maxTuples || bytes.get() >= MAX_BYTES;
  }
}
