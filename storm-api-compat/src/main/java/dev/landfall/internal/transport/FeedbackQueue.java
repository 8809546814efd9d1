package dev.landfall.internal.transport;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Batch records that wait for a {@link FeedbackChannel} to carry them. Adding never blocks. Thread
 * safe.
 */
public final class FeedbackQueue {
  /** What a batch record takes beside its payload, roughly. */
  private static final int OVERHEAD_BYTES = 64;

  private final BlockingQueue<BatchRecord> records = new LinkedBlockingQueue<>();
  private final AtomicLong bytes = new AtomicLong();
  private volatile Runnable listener = () -> {};

  public void add(BatchRecord record) {
    bytes.addAndGet(OVERHEAD_BYTES + record.payload().length);
    records.add(record);
    listener.run();
  }

  /** Sets what is told of each batch record, on the thread that adds it. It must not block. */
  public void onReady(Runnable newListener) {
    listener = newListener;
  }

  public @Nullable BatchRecord poll() {
    BatchRecord record = records.poll();
    return record == null ? null : uncounted(record);
  }

  /** Waits for a batch record. */
  public BatchRecord take() throws InterruptedException {
    return uncounted(records.take());
  }

  /** Hands over the batch records that are there now, in order. Only one thread may take. */
  public void drainTo(Consumer<BatchRecord> carrier) {
    for (int left = records.size(); left > 0; left--) {
      carrier.accept(uncounted(records.remove()));
    }
  }

  public boolean isFull() {
    return bytes.get() >= OutputQueue.MAX_BYTES;
  }

  private BatchRecord uncounted(BatchRecord record) {
    bytes.addAndGet(-OVERHEAD_BYTES - record.payload().length);
    return record;
  }
}
