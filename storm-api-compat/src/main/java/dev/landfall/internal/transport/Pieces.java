package dev.landfall.internal.transport;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a large parcel up for the engine, and joins it again. Flink passes a record of over 5 MB
 * through a file, and keeps a buffer of the largest one's size for each edge.
 */
final class Pieces {
  /** Above a full batch of small tuples, and below what the G1 collector sets apart. */
  static final int MAX_BYTES = 384 * 1024;

  private record Key(int sender, long handle, int task) {}

  private final Map<Key, ByteBuffer> unfinished = new ConcurrentHashMap<>();

  static List<Parcel> of(Parcel whole) {
    byte[] payload = whole.payload();
    if (payload.length <= MAX_BYTES) {
      return List.of(whole);
    }
    List<Parcel> pieces = new ArrayList<>();
    for (int start = 0, end; start < payload.length; start = end) {
      end = start + Math.min(MAX_BYTES, payload.length - start);
      pieces.add(
          new Parcel(
              whole.edge(),
              whole.sender(),
              whole.task(),
              whole.handle(),
              Arrays.copyOfRange(payload, start, end),
              payload.length - end));
    }
    return pieces;
  }

  /** Takes a task's parcels in order. Returns the whole payload, or null until its last piece. */
  @SuppressWarnings("ByteBufferBackingArray") // allocated here, at the exact size
  byte @Nullable [] join(Parcel piece, int task) {
    if (piece.bytesToCome() == 0 && unfinished.isEmpty()) {
      return piece.payload();
    }
    Key key = new Key(piece.sender(), piece.handle(), task);
    if (piece.bytesToCome() > 0) {
      unfinished
          .computeIfAbsent(
              key, first -> ByteBuffer.allocate(piece.payload().length + piece.bytesToCome()))
          .put(piece.payload());
      return null;
    }
    ByteBuffer begun = unfinished.remove(key);
    return begun == null ? piece.payload() : begun.put(piece.payload()).array();
  }
}
