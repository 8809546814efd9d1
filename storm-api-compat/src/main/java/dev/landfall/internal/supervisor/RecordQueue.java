package dev.landfall.internal.supervisor;

import dev.landfall.internal.transport.BatchRecord;
import dev.landfall.internal.transport.Chunks;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The batch records between a subtask and its connection, bounded in bytes. Thread safe. */
final class RecordQueue {
  private static final int MAX_BYTES = 2 * Chunks.MAX_BYTES;

  /** Bounds the number of tiny records too. */
  private static final int LEAST_BYTES = 4096;

  private final BlockingQueue<BatchRecord> records = new LinkedBlockingQueue<>();
  private final Semaphore room = new Semaphore(MAX_BYTES);

  boolean offer(BatchRecord record, long nanos) throws InterruptedException {
    return room.tryAcquire(weightOf(record), nanos, TimeUnit.NANOSECONDS) && records.add(record);
  }

  @Nullable BatchRecord poll(long nanos) throws InterruptedException {
    return uncounted(records.poll(nanos, TimeUnit.NANOSECONDS));
  }

  @Nullable BatchRecord poll() {
    return uncounted(records.poll());
  }

  private @Nullable BatchRecord uncounted(@Nullable BatchRecord record) {
    if (record != null) {
      room.release(weightOf(record));
    }
    return record;
  }

  int size() {
    return records.size();
  }

  private static int weightOf(BatchRecord record) {
    return Math.max(LEAST_BYTES, record.payload().length);
  }
}
