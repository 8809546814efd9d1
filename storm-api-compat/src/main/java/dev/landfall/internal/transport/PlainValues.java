package dev.landfall.internal.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.serializers.DefaultArraySerializers.ByteArraySerializer;
import com.esotericsoftware.kryo.serializers.DefaultSerializers;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.storm.serialization.types.ListDelegateSerializer;
import org.apache.storm.utils.ListDelegate;
import org.jspecify.annotations.Nullable;

/**
 * The values of a batch's tuples that need no Kryo: nulls, numbers, short Latin-1 texts and byte
 * arrays. They share one buffer, in which every other tuple has only a mark. So has a byte array,
 * since it may be large: the batch holds a copy, which the receiver gets as it is.
 */
final class PlainValues {
  private static final int MAX_VALUES = 100;
  private static final int MAX_CHARS = 1024;
  private static final byte OTHER_TUPLE = -1;
  private static final byte NULL = 0;
  private static final byte STRING = 1;
  private static final byte LONG = 2;
  private static final byte INTEGER = 3;
  private static final byte DOUBLE = 4;
  private static final byte BYTE_ARRAY = 5;

  private byte[] bytes;
  private ByteBuffer out;

  PlainValues(int capacity) {
    bytes = new byte[capacity];
    out = ByteBuffer.wrap(bytes);
  }

  /** Whether Kryo, as the topology has set it up, would give back the same values as this class. */
  static boolean agreeWith(Kryo kryo) {
    return !kryo.getReferences()
        && kryo.getSerializer(ListDelegate.class).getClass() == ListDelegateSerializer.class
        && kryo.getClassResolver().getRegistration(byte[].class) != null
        && kryo.getSerializer(byte[].class).getClass() == ByteArraySerializer.class
        && Stream.of(String.class, Long.class, Integer.class, Double.class)
            .allMatch(
                type ->
                    kryo.getSerializer(type).getClass().getEnclosingClass()
                        == DefaultSerializers.class);
  }

  static PlainValues readFrom(ByteBuffer in) {
    PlainValues read = new PlainValues(in.getInt());
    in.get(read.bytes);
    read.out.position(read.bytes.length);
    return read;
  }

  int length() {
    return out.position();
  }

  void writeTo(ByteBuffer payload) {
    payload.putInt(length()).put(bytes, 0, length());
  }

  /**
   * Returns false, and adds nothing, unless all the values are plain. Adds its byte arrays
   * themselves to {@code arrays}.
   */
  boolean add(List<Object> values, List<byte[]> arrays) {
    int earlierArrays = arrays.size();
    int start = length();
    int count = values.size();
    boolean isPlain = count <= MAX_VALUES;
    room(1).put((byte) count);
    for (int i = 0; i < count && isPlain; i++) {
      isPlain = addValue(values.get(i), arrays);
    }
    if (!isPlain) {
      out.position(start);
      arrays.subList(earlierArrays, arrays.size()).clear();
    }
    return isPlain;
  }

  void markOtherTuple() {
    room(1).put(OTHER_TUPLE);
  }

  /** Returns a position of its own for {@link #next}. */
  ByteBuffer cursor() {
    return ByteBuffer.wrap(bytes, 0, length());
  }

  /** Returns null at the mark of another tuple. */
  @Nullable List<Object> next(ByteBuffer cursor, Iterator<byte[]> arrays) {
    int count = cursor.get();
    if (count == OTHER_TUPLE) {
      return null;
    }
    List<Object> values = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      switch (cursor.get()) {
        case STRING -> {
          int length = cursor.getShort();
          values.add(new String(bytes, cursor.position(), length, ISO_8859_1));
          cursor.position(cursor.position() + length);
        }
        case LONG -> values.add(cursor.getLong());
        case INTEGER -> values.add(cursor.getInt());
        case DOUBLE -> values.add(cursor.getDouble());
        case BYTE_ARRAY -> values.add(arrays.next());
        default -> values.add(null);
      }
    }
    return values;
  }

  private boolean addValue(@Nullable Object value, List<byte[]> arrays) {
    if (value instanceof String text) {
      return text.length() <= MAX_CHARS && addText(text);
    }
    if (value instanceof Long number) {
      room(1 + Long.BYTES).put(LONG).putLong(number);
    } else if (value instanceof Integer number) {
      room(1 + Integer.BYTES).put(INTEGER).putInt(number);
    } else if (value instanceof Double number) {
      room(1 + Double.BYTES).put(DOUBLE).putDouble(number);
    } else if (value instanceof byte[] array) {
      room(1).put(BYTE_ARRAY);
      arrays.add(array);
    } else if (value == null) {
      room(1).put(NULL);
    } else {
      return false;
    }
    return true;
  }

  private boolean addText(String text) {
    int start =
        room(1 + Short.BYTES + text.length())
            .put(STRING)
            .putShort((short) text.length())
            .position();
    int allBits = 0;
    for (int i = 0; i < text.length(); i++) {
      char each = text.charAt(i);
      allBits |= each;
      bytes[start + i] = (byte) each;
    }
    out.position(start + text.length());
    return allBits <= 0xFF;
  }

  private ByteBuffer room(int more) {
    if (out.remaining() < more) {
      bytes = Arrays.copyOf(bytes, 2 * (length() + more));
      out = ByteBuffer.wrap(bytes).position(length());
    }
    return out;
  }
}
