package dev.landfall.internal.transport;

import java.io.ByteArrayOutputStream;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the heap that values take, where they pass by reference and so have no encoded size.
 * Each object counts once. It runs none of the user's code and locks no container, since the
 * component may hold that lock while it emits. Not thread safe.
 */
final class HeapSizes {
  private static final int OBJECT_BYTES = 24;

  /** How many objects of one value it looks into. */
  static final int MAX_OBJECTS = 10_000;

  /** The JDK's containers that hold their own items, and can be read without a lock. */
  private static final List<Class<?>> CONTAINERS =
      List.of(
          ArrayList.class,
          LinkedList.class,
          ArrayDeque.class,
          HashSet.class,
          TreeSet.class,
          HashMap.class,
          TreeMap.class,
          PriorityQueue.class,
          EnumMap.class,
          IdentityHashMap.class,
          ConcurrentHashMap.class,
          ConcurrentSkipListMap.class,
          ConcurrentLinkedQueue.class,
          CopyOnWriteArrayList.class);

  private static final Set<String> READING_METHODS = Set.of("iterator", "size", "keySet", "values");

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

  /** How to look into the objects of one class. */
  private record Layout(boolean isContainer, List<Field> references) {}

  private final Map<Class<?>, Layout> layouts = new HashMap<>();
  private final Deque<Object> open = new ArrayDeque<>();
  private Set<Object> seen = newSet();

  private static Set<Object> newSet() {
    return Collections.newSetFromMap(new IdentityHashMap<>());
  }

  private static Layout layoutOf(Class<?> type) {
    boolean isContainer = isPlainContainer(type);
    return new Layout(
        isContainer,
        Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
            .filter(owner -> !owner.getModule().isNamed() || (!isContainer && holdsData(owner)))
            .flatMap(owner -> Stream.of(owner.getDeclaredFields()))
            .filter(
                field -> !Modifier.isStatic(field.getModifiers()) && !field.getType().isPrimitive())
            .filter(Field::trySetAccessible)
            .toList());
  }

  /** The launcher and the workers open these classes of the JDK. */
  private static boolean holdsData(Class<?> type) {
    return type.getPackageName().startsWith("java.util")
        || type == StringBuffer.class.getSuperclass();
  }

  private static boolean isPlainContainer(Class<?> type) {
    if (CONTAINERS.stream().noneMatch(each -> each.isAssignableFrom(type))) {
      return List.of(Arrays.class, List.of().getClass().getNestHost()).contains(type.getNestHost());
    }
    return Stream.of(type.getMethods())
        .filter(method -> READING_METHODS.contains(method.getName()))
        .allMatch(method -> method.getDeclaringClass().getModule().isNamed());
  }

  /** Returns the bytes of the objects in {@code value} that it has not met since {@link #clear}. */
  long add(@Nullable Object value) {
    long bytes = 0;
    visit(value);
    for (int left = MAX_OBJECTS; left > 0 && !open.isEmpty(); left--) {
      try {
        bytes += OBJECT_BYTES + contentOf(open.remove());
      } catch (RuntimeException | IllegalAccessException | LinkageError e) {
        bytes += OBJECT_BYTES; // Its sender is changing it, or its class cannot be examined.
      }
    }
    bytes += (long) OBJECT_BYTES * open.size();
    open.clear();
    return bytes;
  }

  /** Returns how many objects it has met. */
  int count() {
    return seen.size();
  }

  void clear() {
    seen = newSet();
  }

  private void visit(@Nullable Object value) {
    if (value != null && seen.add(value)) {
      open.add(value);
    }
  }

  @SuppressWarnings("ByteBufferBackingArray") // The whole array stays on the heap.
  private long contentOf(Object value) throws IllegalAccessException {
    if (value instanceof String || value instanceof StringBuilder || value instanceof CharBuffer) {
      return ((CharSequence) value).length();
    }
    if (value instanceof BitSet bits && bits.getClass() == BitSet.class) {
      return bits.size() / Byte.SIZE;
    }
    if (value instanceof BigInteger number && number.getClass() == BigInteger.class) {
      return number.bitLength() / Byte.SIZE;
    }
    if (value instanceof ByteBuffer buffer) {
      visit(buffer.hasArray() ? buffer.array() : null);
      return buffer.hasArray() ? 0 : buffer.limit();
    }
    if (value.getClass() == ByteArrayOutputStream.class) {
      return ((ByteArrayOutputStream) value).size();
    }
    if (value instanceof Object[] items) {
      return visitSome(Arrays.asList(items));
    }
    if (value.getClass().isArray()) {
      return (long) WIDTHS.getOrDefault(value.getClass(), 1) * Array.getLength(value);
    }
    Layout layout = layouts.computeIfAbsent(value.getClass(), HeapSizes::layoutOf);
    for (Field field : layout.references()) {
      visit(field.get(value));
    }
    if (layout.isContainer() && value instanceof Collection<?> items) {
      return visitSome(items);
    }
    if (layout.isContainer() && value instanceof Map<?, ?> map) {
      return visitSome(map.keySet()) + visitSome(map.values());
    }
    return 0;
  }

  /** Returns the least that the items take which it leaves out. */
  private long visitSome(Collection<?> items) {
    Iterator<?> each = items.iterator();
    int visited = 0;
    for (; visited < MAX_OBJECTS && open.size() < MAX_OBJECTS && each.hasNext(); visited++) {
      visit(each.next());
    }
    return (long) OBJECT_BYTES * (items.size() - visited);
  }
}
