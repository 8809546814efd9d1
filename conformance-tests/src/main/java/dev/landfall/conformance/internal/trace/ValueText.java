package dev.landfall.conformance.internal.trace;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.lang.reflect.Array;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns what a task saw into text that is the same in every JVM. */
public final class ValueText {
  private ValueText() {}

  /** Returns the value as {@code toString} would, but shows arrays by content. */
  public static String of(@Nullable Object value) {
    if (value instanceof Collection<?> items) {
      return items.stream().map(ValueText::of).collect(joining(", ", "[", "]"));
    }
    if (value != null && value.getClass().isArray()) {
      return of(
          IntStream.range(0, Array.getLength(value)).mapToObj(i -> Array.get(value, i)).toList());
    }
    return String.valueOf(value);
  }

  /** Returns the value after its class, such as {@code Long 7}; a map shows each value so. */
  public static String typed(@Nullable Object value) {
    if (value instanceof Map<?, ?> map) {
      var entries = new TreeMap<String, String>();
      map.forEach((key, item) -> entries.put(of(key), typed(item)));
      return value.getClass().getSimpleName() + " " + entries;
    }
    return value == null ? "null" : value.getClass().getSimpleName() + " " + of(value);
  }

  /** Returns the closest type of the JDK or of Storm's API, which is what a caller can catch. */
  public static String typeOf(Throwable thrown) {
    Class<?> type = thrown.getClass();
    while (!type.getName().startsWith("java.")
        && !type.getName().startsWith("org.apache.storm.generated.")) {
      type = requireNonNull(type.getSuperclass());
    }
    return type.getSimpleName();
  }
}
