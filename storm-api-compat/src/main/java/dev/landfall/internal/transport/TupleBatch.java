package dev.landfall.internal.transport;

import dev.landfall.internal.acking.Ids;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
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
  private static final int CLOSED = -1;
  private static final long[] NO_ANCHORS = {};
  private static final PlainValues NO_VALUES = new PlainValues(0);

  private final boolean isBroadcast;
  private final boolean isWithinWorker;
  private final List<List<Object>> shared;

  /**
   * What {@link #plain} only marks: its byte arrays, and what Kryo has written for other tuples.
   */
  private final List<byte[]> encoded;

  private PlainValues plain;
  private final int capacity;
  private Headers headers = new Headers();
  private long[] anchors;
  private int size;
  private int anchorsEnd;

  /**
   * The header of the last tuple, which may still get anchors, and so is not among the others yet.
   */
  private int openSource;

  private int openStream;
  private int openAnchors = CLOSED;
  private long encodedBytes;

  /**
   * For {@code isWithinWorker}, see {@link ValuesCodec}. Unless it {@code isEncoded}, it takes
   * values only by reference.
   */
  TupleBatch(boolean isBroadcast, boolean isWithinWorker, int capacity, boolean isEncoded) {
    encoded = isEncoded ? new ArrayList<>() : List.of();
    plain = isEncoded ? new PlainValues(0) : NO_VALUES;
    this.isBroadcast = isBroadcast;
    this.isWithinWorker = isWithinWorker;
    shared = new ArrayList<>(capacity);
    this.capacity = capacity;
    anchors = NO_ANCHORS;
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
    int earlier = encoded.size();
    boolean isPlain = plain.add(values, encoded);
    for (int i = earlier; i < encoded.size(); i++) {
      encoded.set(i, encoded.get(i).clone()); // The sender may fill it again after the emit.
      encodedBytes += encoded.get(i).length;
    }
    return isPlain;
  }

  /** Adds a tuple, in each of the two forms that some receiver takes. */
  void add(int source, int stream, @Nullable List<Object> values, byte @Nullable [] bytes) {
    close();
    openSource = source;
    openStream = stream;
    openAnchors = 0;
    size++;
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
      anchors = Arrays.copyOf(anchors, Math.max(2 * anchorsEnd, 2 * capacity));
    }
    anchors[anchorsEnd++] = root;
    anchors[anchorsEnd++] = edge;
    openAnchors++;
  }

  /** Ends the last tuple. The sender calls it before any receiver sees the batch. */
  void close() {
    if (openAnchors != CLOSED) {
      headers.add(openSource, openStream, openAnchors);
      openAnchors = CLOSED;
    }
  }

  Payload encode() {
    close();
    byte[] last = encoded.isEmpty() ? Payload.NO_BYTES : encoded.get(encoded.size() - 1);
    byte[] tail = last.length > Chunks.MAX_BYTES ? last : Payload.NO_BYTES;
    ByteBuffer out =
        ByteBuffer.allocate(
            Math.toIntExact(
                Integer.BYTES * (4L + encoded.size())
                    + headers.encodedLength()
                    + IdPairs.lengthOf(anchors, anchorsEnd)
                    + encodedBytes()
                    - tail.length));
    headers.writeTo(out.putInt(tail.length).putInt(size).putInt(anchorsEnd));
    IdPairs.write(anchors, anchorsEnd, out);
    plain.writeTo(out);
    for (byte[] tuple : encoded) {
      out.putInt(tuple.length);
      if (out.hasRemaining()) {
        out.put(tuple);
      }
    }
    return new Payload(out.array(), tail);
  }

  /** Leaves the values encoded, so that the user's serializers run on the receiver's thread. */
  static TupleBatch decode(Payload payload, boolean isBroadcast, boolean isWithinWorker) {
    boolean isCutAtTuple = ByteBuffer.wrap(payload.head()).getInt() == payload.tail().length;
    ByteBuffer in =
        ByteBuffer.wrap(isCutAtTuple ? payload.head() : payload.whole()).position(Integer.BYTES);
    int size = in.getInt();
    TupleBatch batch = new TupleBatch(isBroadcast, isWithinWorker, 0, true);
    batch.size = size;
    batch.anchors = new long[in.getInt()];
    batch.headers = Headers.readFrom(in);
    IdPairs.read(in, batch.anchors);
    batch.plain = PlainValues.readFrom(in);
    while (in.hasRemaining()) {
      int length = in.getInt();
      byte[] tuple = payload.tail();
      if (in.hasRemaining() || length != tuple.length) {
        tuple = new byte[length];
        in.get(tuple);
      }
      batch.encoded.add(tuple);
      batch.encodedBytes += tuple.length;
    }
    return batch;
  }

  /**
   * Returns what one receiver would get from {@link #decode}, without the trip through a payload.
   */
  TupleBatch withoutReferences() {
    close();
    TupleBatch copy = new TupleBatch(isBroadcast, isWithinWorker, 0, true);
    copy.size = size;
    copy.headers = headers;
    copy.anchors = anchors;
    copy.encodedBytes = encodedBytes;
    copy.plain = plain;
    encoded.forEach(tuple -> copy.encoded.add(isBroadcast ? tuple.clone() : tuple));
    return copy;
  }

  /** Returns the values that it holds by reference. */
  List<List<Object>> shared() {
    return shared;
  }

  public Reader readerFor(int task, ValuesCodec codec) {
    close();
    return new Reader(task, codec);
  }

  /** One receiving task's pass over the batch. Its accessors describe the tuple last read. */
  public final class Reader {
    private final int task;
    private final ValuesCodec codec;

    private final ByteBuffer inPlain = plain.cursor();
    private final Headers.Cursor header = headers.cursor();
    private final Iterator<byte[]> arrays = encoded.iterator();
    private int index = -1;
    private int firstAnchor;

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
      firstAnchor += 2 * header.anchors;
      header.next();
      index++;
      if (shared.isEmpty()) {
        List<Object> values = plain.next(inPlain, arrays);
        return values != null ? values : codec.read(arrays.next(), isWithinWorker);
      }
      if (index % Prefetch.TUPLES == 0) {
        prefetched = Prefetch.from(shared, index);
      }
      return shared.get(index);
    }

    public int source() {
      return header.source;
    }

    public int stream() {
      return header.stream;
    }

    public int anchorCount() {
      return header.anchors;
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
