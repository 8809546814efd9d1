package dev.landfall.internal.transport;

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
  private final boolean isWithinWorker;
  private final List<List<Object>> shared;

  /** What Kryo has written, for the tuples that {@link #plain} only marks. */
  private final List<byte[]> encoded = new ArrayList<>();

  private PlainValues plain = new PlainValues(0);
  private int[] headers;
  private long[] anchors;
  private int size;
  private int anchorsEnd;
  private int anchorsOfLast;
  private long encodedBytes;

  /** For {@code isWithinWorker}, see {@link ValuesCodec}. */
  TupleBatch(boolean isBroadcast, boolean isWithinWorker, int capacity) {
    this.isBroadcast = isBroadcast;
    this.isWithinWorker = isWithinWorker;
    shared = new ArrayList<>(capacity);
    headers = new int[HEADER * capacity];
    anchors = new long[0];
  }

  public int size() {
    return size;
  }

  long encodedBytes() {
    return encodedBytes + plain.length();
  }

  /**
   * Encodes the tuple that is added next, if its values are {@link PlainValues}. That then needs no
   * bytes.
   */
  boolean encodeIfPlain(List<Object> values) {
    return plain.add(values);
  }

  /** Adds a tuple, in each of the two forms that some receiver takes. */
  void add(int source, int stream, @Nullable List<Object> values, byte @Nullable [] bytes) {
    if (HEADER * size == headers.length) {
      headers = Arrays.copyOf(headers, 2 * headers.length);
    }
    headers[HEADER * size] = source;
    headers[HEADER * size + 1] = stream;
    anchorsOfLast = HEADER * size++ + 2;
    if (values != null) {
      shared.add(values);
    }
    if (bytes != null) {
      plain.markOtherTuple();
      encoded.add(bytes);
      encodedBytes += bytes.length;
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

  /** Most batches have one header throughout, which is then written once. */
  byte[] encode() {
    int headerInts = HEADER * size;
    int written =
        size > 1 && Arrays.equals(headers, 0, headerInts - HEADER, headers, HEADER, headerInts)
            ? HEADER
            : headerInts;
    ByteBuffer out =
        ByteBuffer.allocate(
            Math.toIntExact(
                Integer.BYTES * (4L + written + encoded.size())
                    + IdPairs.lengthOf(anchors, anchorsEnd)
                    + encodedBytes()));
    out.putInt(size).putInt(anchorsEnd).putInt(written);
    for (int i = 0; i < written; i++) {
      out.putInt(headers[i]);
    }
    IdPairs.write(anchors, anchorsEnd, out);
    plain.writeTo(out);
    for (byte[] tuple : encoded) {
      out.putInt(tuple.length).put(tuple);
    }
    return out.array();
  }

  /** Leaves the values encoded, so that the user's serializers run on the receiver's thread. */
  static TupleBatch decode(byte[] payload, boolean isBroadcast, boolean isWithinWorker) {
    ByteBuffer in = ByteBuffer.wrap(payload);
    int size = in.getInt();
    TupleBatch batch = new TupleBatch(isBroadcast, isWithinWorker, size);
    batch.size = size;
    batch.anchors = new long[in.getInt()];
    int written = in.getInt();
    for (int i = 0; i < batch.headers.length; i++) {
      batch.headers[i] = i < written ? in.getInt() : batch.headers[i - HEADER];
    }
    IdPairs.read(in, batch.anchors);
    batch.plain = PlainValues.readFrom(in);
    while (in.hasRemaining()) {
      byte[] tuple = new byte[in.getInt()];
      in.get(tuple);
      batch.encoded.add(tuple);
      batch.encodedBytes += tuple.length;
    }
    return batch;
  }

  /**
   * Returns what one receiver would get from {@link #decode}, without the trip through a payload.
   */
  TupleBatch withoutReferences() {
    TupleBatch copy = new TupleBatch(isBroadcast, isWithinWorker, 0);
    copy.size = size;
    copy.headers = headers;
    copy.anchors = anchors;
    copy.encodedBytes = encodedBytes;
    copy.plain = plain;
    encoded.forEach(tuple -> copy.encoded.add(isBroadcast ? tuple.clone() : tuple));
    return copy;
  }

  /**
   * Returns about how much heap one of its tuples takes, without what it shares with a tuple of
   * {@code earlier}.
   */
  long estimateBytesPerTuple(TupleBatch earlier) {
    if (shared.isEmpty()) {
      return encodedBytes() / size;
    }
    HeapSizes sizes = new HeapSizes();
    if (!earlier.shared.isEmpty()) {
      sizes.add(earlier.shared.get(0));
    }
    return sizes.add(shared.get(size - 1));
  }

  public Reader readerFor(int task, ValuesCodec codec) {
    return new Reader(task, codec);
  }

  /** One receiving task's pass over the batch. Its accessors describe the tuple last read. */
  public final class Reader {
    private final int task;
    private final ValuesCodec codec;

    private final ByteBuffer inPlain = plain.cursor();
    private int nextEncoded;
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

    /** Moves to the next tuple, even if that cannot be decoded, and returns its values. */
    public List<Object> next() {
      firstAnchor += 2 * anchorCount;
      anchorCount = headers[HEADER * ++index + 2];
      if (shared.isEmpty()) {
        List<Object> values = plain.next(inPlain);
        return values != null ? values : codec.read(encoded.get(nextEncoded++), isWithinWorker);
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
