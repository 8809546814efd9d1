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
final class Chunks {
  /** Above a full batch of small tuples, and below what the G1 collector sets apart. */
  static final int MAX_BYTES = 384 * 1024;

  private record Key(int sender, long handle, int task) {}

  private final Map<Key, ByteBuffer> unfinished = new ConcurrentHashMap<>();

  static List<BatchRecord> of(BatchRecord whole) {
    byte[] payload = whole.payload();
    if (payload.length <= MAX_BYTES) {
      return List.of(whole);
    }
    List<BatchRecord> chunks = new ArrayList<>();
    for (int start = 0, end; start < payload.length; start = end) {
      end = start + Math.min(MAX_BYTES, payload.length - start);
      chunks.add(
          new BatchRecord(
              whole.edge(),
              whole.sender(),
              whole.task(),
              whole.handle(),
              Arrays.copyOfRange(payload, start, end),
              payload.length - end));
    }
    return chunks;
  }

  /**
   * Takes a task's batch records in order. Returns the whole payload, or null until its last chunk.
   */
  @SuppressWarnings("ByteBufferBackingArray") // allocated here, at the exact size
  byte @Nullable [] join(BatchRecord chunk, int task) {
    if (chunk.bytesToCome() == 0 && unfinished.isEmpty()) {
      return chunk.payload();
    }
    Key key = new Key(chunk.sender(), chunk.handle(), task);
    if (chunk.bytesToCome() > 0) {
      unfinished
          .computeIfAbsent(
              key, first -> ByteBuffer.allocate(chunk.payload().length + chunk.bytesToCome()))
          .put(chunk.payload());
      return null;
    }
    ByteBuffer begun = unfinished.remove(key);
    return begun == null ? chunk.payload() : begun.put(chunk.payload()).array();
  }
}
