package dev.landfall.internal.transport;

import com.esotericsoftware.kryo.io.Input;
import dev.landfall.internal.acking.Ids;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tuples from one executor, in the order of their emits. The sender fills it; once sealed it is
 * only read. It holds the values by reference, encoded, or both for a broadcast that crosses
 * workers.
 *
 * <p>An anchor is a pair of root id and edge id. One tuple may have several for the same root.
 */
public final class TupleBatch {
  /** Source task, stream index and number of anchors. */
  private static final int HEADER = 3;

  private final boolean isBroadcast;
  private final List<List<Object>> shared;
  private int[] headers;
  private long[] anchors;
  private int size;
  private int anchorsEnd;
  private int anchorsOfLast;
  private byte[] payload = {};
  private int valuesOffset;

  TupleBatch(boolean isBroadcast, int capacity) {
    this.isBroadcast = isBroadcast;
    shared = new ArrayList<>(capacity);
    headers = new int[HEADER * capacity];
    anchors = new long[0];
  }

  public int size() {
    return size;
  }

  /** Adds a tuple; {@code values} is null if no receiver takes them by reference. */
  void add(int source, int stream, @Nullable List<Object> values) {
    if (HEADER * size == headers.length) {
      headers = Arrays.copyOf(headers, 2 * headers.length);
    }
    headers[HEADER * size] = source;
    headers[HEADER * size + 1] = stream;
    anchorsOfLast = HEADER * size++ + 2;
    if (values != null) {
      shared.add(values);
    }
  }

  /** Anchors the tuple that was added last. */
  void anchor(long root, long edge) {
    if (anchorsEnd == anchors.length) {
      anchors = Arrays.copyOf(anchors, Math.max(2 * anchorsEnd, 2 * headers.length / HEADER));
    }
    anchors[anchorsEnd++] = root;
    anchors[anchorsEnd++] = edge;
    headers[anchorsOfLast]++;
  }

  byte[] encode(byte[] values, int length) {
    ByteBuffer out = ByteBuffer.allocate(valuesOffset(size, anchorsEnd) + length);
    out.putInt(size).putInt(anchorsEnd).asIntBuffer().put(headers, 0, HEADER * size);
    out.position(valuesOffset(size, 0)).asLongBuffer().put(anchors, 0, anchorsEnd);
    return out.put(valuesOffset(size, anchorsEnd), values, 0, length).array();
  }

  /** Leaves the values encoded, so that the user's serializers run on the receiver's thread. */
  static TupleBatch decode(byte[] payload, boolean isBroadcast) {
    ByteBuffer in = ByteBuffer.wrap(payload);
    int size = in.getInt();
    TupleBatch batch = new TupleBatch(isBroadcast, size);
    batch.size = size;
    batch.anchors = new long[in.getInt()];
    in.asIntBuffer().get(batch.headers);
    in.position(valuesOffset(size, 0)).asLongBuffer().get(batch.anchors);
    batch.payload = payload;
    batch.valuesOffset = valuesOffset(size, batch.anchors.length);
    return batch;
  }

  private static int valuesOffset(int size, int anchorLongs) {
    return Integer.BYTES * (2 + HEADER * size) + Long.BYTES * anchorLongs;
  }

  public Reader readerFor(int task, ValuesCodec codec) {
    return new Reader(task, codec);
  }

  /** One receiving task's pass over the batch. Its accessors describe the tuple last read. */
  public final class Reader {
    private final int task;
    private final ValuesCodec codec;
    private final @Nullable Input encoded =
        shared.isEmpty() ? new Input(payload, valuesOffset, payload.length - valuesOffset) : null;
    private int index = -1;
    private int firstAnchor;
    private int anchorCount;

    @SuppressWarnings("UnusedVariable") // See Prefetch.
    private int prefetched;

    private Reader(int task, ValuesCodec codec) {
      this.task = task;
      this.codec = codec;
    }

    public boolean hasNext() {
      return index + 1 < size;
    }

    /** Moves to the next tuple and returns its values. */
    public List<Object> next() {
      firstAnchor += 2 * anchorCount;
      anchorCount = headers[HEADER * ++index + 2];
      if (encoded != null) {
        return codec.read(encoded);
      }
      if (index % Prefetch.TUPLES == 0) {
        prefetched = Prefetch.from(shared, index);
      }
      return shared.get(index);
    }

    public int source() {
      return headers[HEADER * index];
    }

    public int stream() {
      return headers[HEADER * index + 1];
    }

    public int anchorCount() {
      return anchorCount;
    }

    public long root(int anchor) {
      return anchors[firstAnchor + 2 * anchor];
    }

    public long edge(int anchor) {
      long edge = anchors[firstAnchor + 2 * anchor + 1];
      return isBroadcast ? Ids.edgeOfCopy(edge, task) : edge;
    }
  }
}
