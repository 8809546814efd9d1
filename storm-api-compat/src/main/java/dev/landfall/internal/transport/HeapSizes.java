package dev.landfall.internal.transport;

import java.io.ByteArrayOutputStream;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the heap that values take, where they pass by reference and so have no encoded size.
 * Each object counts once.
 */
final class HeapSizes {
  private static final int OBJECT_BYTES = 24;
  private static final int MAX_OBJECTS = 10_000;
  private static final Map<Class<?>, Integer> WIDTHS =
      Map.of(
          long[].class,
          8,
          double[].class,
          8,
          int[].class,
          4,
          float[].class,
          4,
          char[].class,
          2,
          short[].class,
          2);

  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());

  /**
   * The fields that can be read. The JDK's classes have none, so the usual ones are special cases.
   */
  private static List<Field> referencesOf(Class<?> type) {
    return Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
        .filter(owner -> !owner.getModule().isNamed())
        .flatMap(owner -> Stream.of(owner.getDeclaredFields()))
        .filter(field -> !Modifier.isStatic(field.getModifiers()) && !field.getType().isPrimitive())
        .filter(Field::trySetAccessible)
        .toList();
  }

  /** Returns the bytes of the objects in {@code value} that earlier calls have not met. */
  long add(@Nullable Object value) {
    long bytes = 0;
    Deque<Object> open = new ArrayDeque<>();
    Consumer<@Nullable Object> visit =
        next -> {
          if (next != null && seen.add(next)) {
            open.add(next);
          }
        };
    visit.accept(value);
    for (int left = MAX_OBJECTS; left > 0 && !open.isEmpty(); left--) {
      try {
        bytes += OBJECT_BYTES + contentOf(open.remove(), visit);
      } catch (RuntimeException | IllegalAccessException | LinkageError e) {
        bytes += OBJECT_BYTES; // Its sender is changing it, or its class cannot be examined.
      }
    }
    return bytes + (long) OBJECT_BYTES * open.size();
  }

  private static long contentOf(Object value, Consumer<@Nullable Object> visit)
      throws IllegalAccessException {
    if (value instanceof CharSequence text && isPlain(text)) {
      return text.length();
    }
    if (value instanceof BitSet bits) {
      return bits.size() / Byte.SIZE;
    }
    if (value instanceof BigInteger number) {
      return number.bitLength() / Byte.SIZE;
    }
    if (value instanceof ByteArrayOutputStream bytes && isPlain(bytes)) {
      return bytes.size();
    }
    if (value instanceof ByteBuffer buffer) {
      return buffer.capacity();
    }
    if (value instanceof Object[] items) {
      Stream.of(items).forEach(visit);
    } else if (value.getClass().isArray()) {
      return (long) WIDTHS.getOrDefault(value.getClass(), 1) * Array.getLength(value);
    } else if (value instanceof Collection<?> items && isPlain(items)) {
      items.forEach(visit);
    } else if (value instanceof Map<?, ?> map && isPlain(map)) {
      map.keySet().forEach(visit);
      map.values().forEach(visit);
    } else {
      for (Field field : referencesOf(value.getClass())) {
        visit.accept(field.get(value));
      }
    }
    return 0;
  }

  private static boolean isPlain(Object container) {
    return container.getClass().getModule().isNamed()
        || container instanceof ArrayList<?>
        || container instanceof HashMap<?, ?>;
  }
}
