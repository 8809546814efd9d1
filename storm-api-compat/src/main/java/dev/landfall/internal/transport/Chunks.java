package dev.landfall.internal.transport;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a large batch record up for the engine, and joins it again. Flink passes a record of over 5
 * MB through a file, and keeps a buffer of the largest one's size for each edge.
 */
public final class Chunks {
  /** Above nearly every batch of small tuples, and below what the G1 collector sets apart. */
  public static final int MAX_BYTES = 384 * 1024;

  /** What a larger record is cut to. Flink's buffers for one channel hold a chunk and a half. */
  static final int CHUNK_BYTES = MAX_BYTES / 2;

  private record Key(int sender, int task) {}

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Unfinished(long handle, byte[] head, ByteBuffer tail) {}

  private final Map<Key, Unfinished> unfinished = new ConcurrentHashMap<>();

  public static List<BatchRecord> of(BatchRecord whole) {
    byte[] payload = whole.payload();
    if (payload.length <= MAX_BYTES) {
      return List.of(whole);
    }
    List<BatchRecord> chunks = new ArrayList<>();
    for (int start = 0, end; start < payload.length; start = end) {
      end = start + lengthAt(whole, start);
      chunks.add(
          new BatchRecord(
              whole.edge(),
              whole.sender(),
              whole.task(),
              whole.handle(),
              Arrays.copyOfRange(payload, start, end),
              whole.bytesBefore() + start,
              whole.bytesToCome() + payload.length - end));
    }
    return chunks;
  }

  /** Returns how much of the payload is in the chunk that begins at {@code start}. */
  public static int lengthAt(BatchRecord whole, int start) {
    int length = whole.payload().length;
    return Math.min(length <= MAX_BYTES ? length : CHUNK_BYTES, length - start);
  }

  /**
   * Takes a task's batch records in order. Returns the whole payload, or null until its last chunk.
   * A record that has lost a chunk, with a worker or a link, is dropped.
   */
  @SuppressWarnings("ByteBufferBackingArray") // allocated here, at the exact size
  @Nullable Payload join(BatchRecord chunk, int task) {
    if (chunk.bytesBefore() == 0 && chunk.bytesToCome() == 0) {
      return new Payload(chunk.payload(), Payload.NO_BYTES);
    }
    Key key = new Key(chunk.sender(), task);
    Unfinished begun = unfinished.remove(key);
    if (chunk.bytesBefore() == 0) {
      unfinished.put(
          key,
          new Unfinished(
              chunk.handle(), chunk.payload(), ByteBuffer.allocate(chunk.bytesToCome())));
      return null;
    }
    if (begun == null
        || begun.handle() != chunk.handle()
        || begun.head().length + begun.tail().position() != chunk.bytesBefore()) {
      return null;
    }
    begun.tail().put(chunk.payload());
    if (chunk.bytesToCome() == 0) {
      return new Payload(begun.head(), begun.tail().array());
    }
    unfinished.put(key, begun);
    return null;
  }
}
