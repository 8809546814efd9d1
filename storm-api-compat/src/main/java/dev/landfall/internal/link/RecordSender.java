package dev.landfall.internal.link;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.transport.BatchRecord;
import dev.landfall.internal.transport.ChunkArrays;
import dev.landfall.internal.transport.Chunks;
import java.io.ByteArrayOutputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.apache.storm.shade.com.google.common.base.Throwables;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The writing end of a link. Waking the link's thread costs more than a small write, so whoever has
 * queued a few records writes them, if the link takes them at once. Large records go in chunks,
 * through a {@link SharedRing} while that has room. Thread safe.
 */
public final class RecordSender {
  private static final Logger LOG = LoggerFactory.getLogger(RecordSender.class);
  private static final int MAX_DIRECT_BYTES = 8 * 1024;

  /** A link gets its ring with the first chunk of this size, so most links have none. */
  private static final int LEAST_BYTES_FOR_RING = 128 * 1024;

  private final Connection connection;
  private final Supplier<@Nullable BatchRecord> queue;
  private final Semaphore hasWork = new Semaphore(1);

  /** Guards the connection, the taking from the queue, and the fields below. */
  private final ReentrantLock lock = new ReentrantLock();

  /** What a caller of {@link #signal} has left to the link's thread, in this order. */
  private ByteBuffer unwritten = ByteBuffer.allocate(0);

  private @Nullable BatchRecord begun;

  /** How much of that record's payload has left. */
  private int sent;

  private @Nullable SharedRing ring;
  private boolean hasTriedRing;
  private @Nullable Throwable failure;

  /**
   * Nothing may read from the connection any more. {@code queue} gives null when it is empty, and
   * otherwise a record that nothing else will read.
   */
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

  /**
   * Sends whatever {@link #signal} does not, until the link breaks or the queue throws. Only this
   * thread makes the ring, since an interrupt would fail that.
   */
  public void run() throws IOException, InterruptedException {
    try {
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
    } finally {
      closeRing();
    }
  }

  private boolean sendAtOnce() throws IOException {
    if (failure != null || unwritten.hasRemaining() || !connection.isOpen()) {
      return false;
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(256);
    DataOutputStream out = new DataOutputStream(bytes);
    while (hasChunk() && (takesRing() || bytes.size() + chunkBytes() <= MAX_DIRECT_BYTES)) {
      writeChunk(out);
    }
    unwritten = ByteBuffer.wrap(bytes.toByteArray());
    if (unwritten.hasRemaining()) {
      connection.writeWhatFits(unwritten);
    }
    return begun == null && !unwritten.hasRemaining();
  }

  private void sendAll() throws IOException {
    if (failure != null) {
      Throwables.throwIfUnchecked(failure);
      throw new IOException(failure.getMessage(), failure);
    }
    connection.writeAll(unwritten);
    DataOutputStream out = connection.out();
    while (hasChunk()) {
      if (!hasTriedRing && chunkBytes() >= LEAST_BYTES_FOR_RING) {
        openRing(out);
      }
      if (writeChunk(out) == Frame.RECORD_IN_RING) {
        out.flush(); // So that the reader empties the ring while it fills.
      }
    }
    out.flush();
  }

  private boolean hasChunk() {
    if (begun == null) {
      begun = queue.get();
      sent = 0;
    }
    return begun != null;
  }

  private int chunkBytes() {
    return Chunks.lengthAt(requireNonNull(begun), sent);
  }

  private boolean takesRing() {
    return ring != null
        && chunkBytes() > MAX_DIRECT_BYTES
        && ring.hasRoomFor(BatchRecord.HEADER_BYTES + chunkBytes());
  }

  private Frame writeChunk(DataOutput socket) throws IOException {
    BatchRecord record = requireNonNull(begun);
    int length = chunkBytes();
    Frame frame = takesRing() ? Frame.RECORD_IN_RING : Frame.RECORD;
    if (frame == Frame.RECORD_IN_RING) {
      record.writePart(requireNonNull(ring).out(), sent, length);
      frame.writeTo(socket);
    } else {
      frame.writeTo(socket);
      record.writePart(socket, sent, length);
    }
    sent += length;
    if (sent == record.payload().length) {
      begun = null;
      ChunkArrays.recycle(record);
    }
    return frame;
  }

  private void openRing(DataOutput socket) throws IOException {
    hasTriedRing = true;
    try {
      ring = SharedRing.createIn(connection.folder());
    } catch (IOException e) {
      LOG.info(
          "Large tuples take the slower socket, since a link has no shared memory: {}",
          e.toString());
      return;
    }
    Frame.RING.writeTo(socket);
    socket.writeUTF(ring.fileName());
  }

  private void closeRing() throws IOException {
    lock.lock();
    try {
      if (ring != null) {
        ring.close();
      }
    } finally {
      ring = null;
      lock.unlock();
    }
  }
}
