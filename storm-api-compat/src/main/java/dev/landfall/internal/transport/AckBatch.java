package dev.landfall.internal.transport;

import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Acks, fails and timeout resets for one spout task, in the order of the calls.
 *
 * <p>Acks of one root are not folded into one. Storm ends a tree at the first moment that its XOR
 * is 0, and a second ack or a child anchored too late would hide that moment.
 */
public final class AckBatch implements Message {
  /** What a bolt says of a tree. */
  public enum Kind {
    ACK,
    FAIL,
    RESET_TIMEOUT
  }

  private static final Kind[] KINDS = Kind.values();

  private long[] ids;
  private byte[] kinds;
  private int size;

  AckBatch(int capacity) {
    ids = new long[2 * capacity];
    kinds = new byte[capacity];
  }

  public int size() {
    return size;
  }

  public Kind kind(int entry) {
    return KINDS[kinds[entry]];
  }

  public long root(int entry) {
    return ids[2 * entry];
  }

  public long edges(int entry) {
    return ids[2 * entry + 1];
  }

  /** Whether one more entry fits without the batch having to grow. */
  boolean hasRoom() {
    return size < kinds.length;
  }

  @SuppressWarnings("EnumOrdinal") // Both ends of a run have the same classes.
  void add(Kind kind, long root, long edges) {
    if (size == kinds.length) {
      kinds = Arrays.copyOf(kinds, 2 * size);
      ids = Arrays.copyOf(ids, 4 * size);
    }
    ids[2 * size] = root;
    ids[2 * size + 1] = edges;
    kinds[size++] = (byte) kind.ordinal();
  }

  byte[] encode() {
    ByteBuffer out =
        ByteBuffer.allocate(
            Math.toIntExact(Integer.BYTES + size + IdPairs.lengthOf(ids, 2 * size)));
    IdPairs.write(ids, 2 * size, out.putInt(size).put(kinds, 0, size));
    return out.array();
  }

  static AckBatch decode(byte[] payload) {
    ByteBuffer in = ByteBuffer.wrap(payload);
    AckBatch batch = new AckBatch(in.getInt());
    batch.size = batch.kinds.length;
    IdPairs.read(in.get(batch.kinds), batch.ids);
    return batch;
  }
}
