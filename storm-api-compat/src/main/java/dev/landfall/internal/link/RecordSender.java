package dev.landfall.internal.link;

import dev.landfall.internal.transport.BatchRecord;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.apache.storm.shade.com.google.common.base.Throwables;
import org.jspecify.annotations.Nullable;

/**
 * The writing end of a link. Waking the link's thread costs more than a small write, so whoever has
 * queued a few records writes them, if the socket takes them at once. Thread safe.
 */
public final class RecordSender {
  private static final int MAX_DIRECT_BYTES = 8 * 1024;

  private final Connection connection;
  private final Supplier<@Nullable BatchRecord> queue;
  private final Semaphore hasWork = new Semaphore(1);

  /** Guards the connection, the taking from the queue, and the fields below. */
  private final ReentrantLock lock = new ReentrantLock();

  /** What a caller of {@link #signal} has left to the link's thread, in this order. */
  private ByteBuffer unwritten = ByteBuffer.allocate(0);

  private @Nullable BatchRecord tooLarge;
  private @Nullable Throwable failure;

  /** Nothing may read from the connection any more. {@code queue} gives null when it is empty. */
  public RecordSender(Connection connection, Supplier<@Nullable BatchRecord> queue) {
    this.connection = connection;
    this.queue = queue;
  }

  /** Says that the queue has records. It never waits or throws, and ignores an interrupt. */
  public void signal() {
    if (!lock.tryLock()) {
      hasWork.release();
      return;
    }
    boolean isDone = false;
    try {
      isDone = sendAtOnce();
    } catch (IOException | RuntimeException | Error e) {
      failure = e;
    } finally {
      lock.unlock();
    }
    if (!isDone) {
      hasWork.release();
    }
  }

  /** Sends whatever {@link #signal} does not, until the link breaks or the queue throws. */
  public void run() throws IOException, InterruptedException {
    connection.makeRoomForChunks();
    while (true) {
      hasWork.acquire();
      hasWork.drainPermits();
      lock.lock();
      try {
        sendAll();
      } finally {
        lock.unlock();
      }
    }
  }

  private boolean sendAtOnce() throws IOException {
    if (failure != null || tooLarge != null || unwritten.hasRemaining() || !connection.isOpen()) {
      return false;
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(256);
    DataOutputStream out = new DataOutputStream(bytes);
    for (BatchRecord record = queue.get(); record != null; record = queue.get()) {
      if (bytes.size() + record.payload().length > MAX_DIRECT_BYTES) {
        tooLarge = record;
        break;
      }
      record.writeTo(out);
    }
    unwritten = ByteBuffer.wrap(bytes.toByteArray());
    if (tooLarge == null && unwritten.hasRemaining()) {
      connection.writeWhatFits(unwritten);
    }
    return tooLarge == null && !unwritten.hasRemaining();
  }

  private void sendAll() throws IOException {
    if (failure != null) {
      Throwables.throwIfUnchecked(failure);
      throw new IOException(failure.getMessage(), failure);
    }
    connection.writeAll(unwritten);
    BatchRecord record = tooLarge != null ? tooLarge : queue.get();
    tooLarge = null;
    for (; record != null; record = queue.get()) {
      connection.writeRecord(record);
    }
    connection.flush();
  }
}
