package dev.landfall.internal.link;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.storm.shade.com.google.common.primitives.Primitives;
import org.apache.storm.thrift.TBase;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Encodes the messages between the processes of one job by their declared types. Both ends have the
 * same classes, so the bytes name none, and must never be stored. Thread safe.
 *
 * <p>Java's serialization describes each class anew in each heartbeat. Running and compiling that
 * takes a core from the tuples often enough to show in their 99th percentile. Kryo is no way out,
 * since a TaskManager has Flink's, which in 1.20 knows no records.
 */
public final class MessageCodec {
  private interface Writer<T> {
    void write(DataOutput out, T value) throws IOException, ReflectiveOperationException;
  }

  private interface Reader<T> {
    T read(ByteBuffer in) throws ReflectiveOperationException;
  }

  /** The encoding of one declared type, of which any value may be null. */
  private record Encoding<T>(Class<T> type, Writer<T> writer, Reader<? extends T> reader) {
    void write(DataOutput out, @Nullable Object value)
        throws IOException, ReflectiveOperationException {
      out.writeBoolean(value != null);
      if (value != null) {
        writer.write(out, type.cast(value));
      }
    }

    @Nullable T read(ByteBuffer in) throws ReflectiveOperationException {
      return in.get() == 0 ? null : reader.read(in);
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Nothing compares them.
  private record SerialForm(Class<?> type, byte[] bytes) implements Serializable {
    private Object readResolve() {
      return decode(type, bytes);
    }
  }

  private static final Map<Class<?>, Encoding<?>> BY_MESSAGE_TYPE = new ConcurrentHashMap<>();

  private MessageCodec() {}

  static <T> byte[] encode(Class<T> type, T message) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      ofMessage(type).write(new DataOutputStream(bytes), message);
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalArgumentException("A " + type.getName() + " cannot be encoded", e);
    }
    return bytes.toByteArray();
  }

  static <T> T decode(Class<T> type, byte[] bytes) {
    try {
      return type.cast(requireNonNull(ofMessage(type).read(ByteBuffer.wrap(bytes))));
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException("A " + type.getName() + " cannot be decoded", e);
    }
  }

  /** For the {@code writeReplace} of a message that the engine serializes. */
  public static <T> Serializable serialForm(Class<T> type, T message) {
    return new SerialForm(type, encode(type, message));
  }

  private static Encoding<?> ofMessage(Class<?> type) {
    return BY_MESSAGE_TYPE.computeIfAbsent(type, MessageCodec::of);
  }

  private static Encoding<?> of(Type declared) {
    if (declared instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      if (generic.getRawType().equals(List.class)) {
        return ofList(of(arguments[0]));
      } else if (generic.getRawType().equals(Map.class)) {
        return ofMap(of(arguments[0]), of(arguments[1]));
      }
    } else if (declared instanceof Class<?> type) {
      return ofClass(Primitives.wrap(type));
    }
    throw new IllegalArgumentException("A message cannot hold a " + declared);
  }

  private static <T> Encoding<?> ofClass(Class<T> type) {
    if (type == Boolean.class) {
      return new Encoding<>(Boolean.class, DataOutput::writeBoolean, in -> in.get() != 0);
    } else if (type == Integer.class) {
      return new Encoding<>(Integer.class, DataOutput::writeInt, ByteBuffer::getInt);
    } else if (type == Long.class) {
      return new Encoding<>(Long.class, DataOutput::writeLong, ByteBuffer::getLong);
    } else if (type == Double.class) {
      return new Encoding<>(Double.class, DataOutput::writeDouble, ByteBuffer::getDouble);
    } else if (type == Number.class) {
      return oneOf(Long.class, Integer.class, Double.class, Serializable.class);
    } else if (type == String.class) {
      return asBytes(String.class, text -> text.getBytes(UTF_8), bytes -> new String(bytes, UTF_8));
    } else if (type == byte[].class) {
      return asBytes(byte[].class, Function.identity(), Function.identity());
    } else if (type == long[].class) {
      return asBytes(long[].class, MessageCodec::bytesOf, MessageCodec::longsOf);
    } else if (type.isEnum()) {
      List<T> all = List.of(type.getEnumConstants());
      return new Encoding<>(
          type, (out, value) -> out.writeInt(all.indexOf(value)), in -> all.get(in.getInt()));
    } else if (type.isRecord()) {
      return ofRecord(type);
    } else if (type.isSealed()) {
      return oneOf(type.getPermittedSubclasses());
    } else if (TBase.class.isAssignableFrom(type)) {
      return asBytes(
          type,
          struct -> Utils.thriftSerialize((TBase<?, ?>) struct),
          bytes -> Utils.thriftDeserialize(type, bytes));
    } else if (Serializable.class.isAssignableFrom(type)) {
      return asBytes(type, Utils::javaSerialize, bytes -> Utils.javaDeserialize(bytes, type));
    }
    throw new IllegalArgumentException("A message cannot hold a " + type.getName());
  }

  private static <T> Encoding<T> ofRecord(Class<T> type) {
    RecordComponent[] components = type.getRecordComponents();
    Field[] fields = new Field[components.length];
    Encoding<?>[] encodings = new Encoding<?>[components.length];
    Constructor<T> constructor;
    try {
      for (int i = 0; i < components.length; i++) {
        fields[i] = type.getDeclaredField(components[i].getName());
        encodings[i] = of(components[i].getGenericType());
      }
      constructor =
          type.getDeclaredConstructor(
              Stream.of(fields).map(Field::getType).toArray(Class<?>[]::new));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
    Field.setAccessible(fields, true);
    constructor.setAccessible(true);
    return new Encoding<>(
        type,
        (out, record) -> {
          for (int i = 0; i < fields.length; i++) {
            encodings[i].write(out, fields[i].get(record));
          }
        },
        in -> {
          @Nullable Object[] values = new Object[fields.length];
          for (int i = 0; i < fields.length; i++) {
            values[i] = encodings[i].read(in);
          }
          return constructor.newInstance(values);
        });
  }

  private static Encoding<Object> ofList(Encoding<?> element) {
    return new Encoding<>(
        Object.class,
        (out, value) -> {
          List<?> list = (List<?>) value;
          out.writeInt(list.size());
          for (Object each : list) {
            element.write(out, each);
          }
        },
        in -> {
          List<@Nullable Object> list = new ArrayList<>();
          for (int left = in.getInt(); left > 0; left--) {
            list.add(element.read(in));
          }
          return list;
        });
  }

  private static Encoding<Object> ofMap(Encoding<?> keys, Encoding<?> values) {
    return new Encoding<>(
        Object.class,
        (out, value) -> {
          for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
            out.writeBoolean(true);
            keys.write(out, entry.getKey());
            values.write(out, entry.getValue());
          }
          out.writeBoolean(false);
        },
        in -> {
          Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
          while (in.get() != 0) {
            map.put(keys.read(in), values.read(in));
          }
          return map;
        });
  }

  /** A value takes the first of these types that it has. */
  private static Encoding<Object> oneOf(Class<?>... types) {
    List<Encoding<?>> encodings = Stream.of(types).<Encoding<?>>map(MessageCodec::of).toList();
    return new Encoding<>(
        Object.class,
        (out, value) -> {
          int index = 0;
          while (!types[index].isInstance(value)) {
            index++;
          }
          out.writeInt(index);
          encodings.get(index).write(out, value);
        },
        in -> requireNonNull(encodings.get(in.getInt()).read(in)));
  }

  private static <T> Encoding<T> asBytes(
      Class<T> type, Function<T, byte[]> toBytes, Function<byte[], T> fromBytes) {
    return new Encoding<>(
        type,
        (out, value) -> {
          byte[] bytes = toBytes.apply(value);
          out.writeInt(bytes.length);
          out.write(bytes);
        },
        in -> {
          byte[] bytes = new byte[in.getInt()];
          in.get(bytes);
          return fromBytes.apply(bytes);
        });
  }

  private static byte[] bytesOf(long[] longs) {
    ByteBuffer bytes = ByteBuffer.allocate(longs.length * Long.BYTES);
    bytes.asLongBuffer().put(longs);
    return bytes.array();
  }

  private static long[] longsOf(byte[] bytes) {
    long[] longs = new long[bytes.length / Long.BYTES];
    ByteBuffer.wrap(bytes).asLongBuffer().get(longs);
    return longs;
  }
}
