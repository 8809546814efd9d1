package dev.landfall.cli.internal.verify.trial;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Date;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.trident.topology.TransactionAttempt;
import org.apache.storm.tuple.ITuple;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Writes a tuple's values so that the same content gives the same text in any JVM, and other
 * content or another type gives other text. A user's object is read by its fields, since its {@code
 * equals} and {@code toString} may be missing or leave some out.
 */
public final class ValueText {
  /** Starts the text of a tuple in which something could not be read. */
  private static final String OPAQUE = "?";

  private static final int MAX_LENGTH = 300;
  private static final int MAX_DEPTH = 200;

  /** The most that is kept of one field to name a difference by. */
  private static final int MAX_PARTS = 200;

  private static final int MAX_PART_LENGTH = 2000;

  private final Set<Object> enclosing = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<Class<?>> types = new HashSet<>();
  private final List<TupleText.Part> parts = new ArrayList<>();
  private final Predicate<ValuePath> isIgnored;
  private ValuePath path = ValuePath.of("");
  private boolean isOpaque;

  private ValueText(Predicate<ValuePath> isIgnored) {
    this.isIgnored = isIgnored;
  }

  public static String of(List<?> values) {
    return of(List.of(), values, path -> false).whole();
  }

  static TupleText of(List<String> fields, List<?> values, Predicate<ValuePath> isIgnored) {
    ValueText writer = new ValueText(isIgnored);
    StringJoiner all = new StringJoiner(", ", "[", "]");
    List<TupleText.Part> parts = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      String field = i < fields.size() ? fields.get(i) : Integer.toString(i);
      Optional<String> text = writer.writeAt(ValuePath.of(field), values.get(i));
      all.add(text.orElse("(ignored)"));
      parts.addAll(
          writer.parts.size() > MAX_PARTS
              ? List.of(new TupleText.Part(field, field, cut(text.orElseThrow(), MAX_PART_LENGTH)))
              : writer.parts);
      writer.parts.clear();
    }
    return TupleText.of((writer.isOpaque ? OPAQUE : "") + cut(all.toString(), MAX_LENGTH), parts);
  }

  /** A long text loses its middle, and gets a digest of the whole. */
  private static String cut(String text, int length) {
    return text.length() <= length
        ? text
        : "%s ... %s (%s)"
            .formatted(
                text.substring(0, length / 2),
                text.substring(text.length() - length / 2),
                UUID.nameUUIDFromBytes(text.getBytes(UTF_8)));
  }

  /** Whether equal text says nothing about the values. */
  public static boolean isOpaque(String text) {
    return text.startsWith(OPAQUE);
  }

  /** Whether something in a key, such as an enum, hashes differently in each JVM. */
  static boolean hasIdentityHash(List<?> key) {
    ValueText writer = new ValueText(path -> false);
    writer.write(key);
    return writer.types.stream().anyMatch(type -> !type.isArray() && declaresNoHash(type));
  }

  /** Is empty if that path is ignored. */
  private Optional<String> writeAt(ValuePath inner, @Nullable Object value) {
    ValuePath outer = path;
    path = inner;
    try {
      return isIgnored.test(inner) ? Optional.empty() : Optional.of(write(value));
    } finally {
      path = outer;
    }
  }

  private String write(@Nullable Object value) {
    int before = parts.size();
    String text = writeAny(value);
    // A value that has parts is named by those.
    if (parts.size() == before && !(value instanceof Map || value instanceof Collection)) {
      parts.add(new TupleText.Part(path.field(), path.brief(), cut(text, MAX_PART_LENGTH)));
    }
    return text;
  }

  private String writeAny(@Nullable Object value) {
    if (value == null
        || value instanceof Integer
        || value instanceof Double
        || value instanceof Boolean) {
      return String.valueOf(value);
    } else if (value instanceof String text) {
      return '"' + JSONValue.escape(text) + '"';
    } else if (value instanceof Long number) {
      return number + "L";
    } else if (value instanceof byte[] bytes) {
      return "0x" + HexFormat.of().formatHex(bytes);
    } else if (value instanceof TransactionAttempt attempt) {
      return "batch " + attempt;
    } else if (enclosing.size() > MAX_DEPTH) {
      return opaque(value);
    } else if (!enclosing.add(value)) {
      return "(cycle)";
    }
    try {
      return writeParts(value);
    } catch (RuntimeException e) {
      return opaque(value); // Another task is changing it, or its own writeObject has failed.
    } finally {
      enclosing.remove(value);
    }
  }

  private String writeParts(Object value) {
    if (value instanceof Set<?> set) {
      return set.stream().map(this::write).sorted().collect(joining(", ", "{", "}"));
    } else if (value instanceof Collection<?> items) {
      return items.stream().map(this::write).collect(joining(", ", "[", "]"));
    } else if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .flatMap(entry -> writeEntry(entry).stream())
          .sorted()
          .collect(joining(", ", "{", "}"));
    } else if (value instanceof Map.Entry<?, ?> entry) {
      return write(entry.getKey()) + ": " + write(entry.getValue());
    } else if (value instanceof ITuple tuple) {
      return write(tuple.getValues());
    }
    Class<?> type = value instanceof Enum<?> each ? each.getDeclaringClass() : value.getClass();
    types.add(type);
    return type.getSimpleName() + "(" + writeContent(value) + ")";
  }

  private Optional<String> writeEntry(Map.Entry<?, ?> entry) {
    int before = parts.size();
    String key = writeAny(entry.getKey());
    parts.subList(before, parts.size()).clear();
    return writeAt(
            path.then(entry.getKey() instanceof String name ? name : key, false), entry.getValue())
        .map(text -> key + ": " + text);
  }

  private String writeContent(Object value) {
    if (value instanceof Enum<?> constant) {
      return constant.name();
    } else if (value.getClass().isArray()) {
      return IntStream.range(0, Array.getLength(value))
          .mapToObj(index -> write(Array.get(value, index)))
          .collect(joining(", "));
    } else if (value instanceof Date date) {
      return (date instanceof Timestamp ? date.toInstant() : Instant.ofEpochMilli(millisOf(date)))
          .toString();
    } else if (value instanceof Optional<?> optional) {
      return write(optional.orElse(null));
    } else if (value instanceof ByteBuffer buffer) {
      byte[] bytes = new byte[buffer.limit()];
      buffer.get(0, bytes);
      return write(bytes) + " from " + buffer.position();
    } else if (!value.getClass().getModule().isNamed()) {
      return writesItself(value) ? write(Utils.javaSerialize(value)) : writeFields(value);
    }
    // The JDK's fields are closed, but its value classes print all that they hold.
    String text = value.toString();
    return text.endsWith("@" + Integer.toHexString(value.hashCode()))
        ? opaque(value)
        : JSONValue.escape(text);
  }

  private String writeFields(Object value) {
    List<String> objects = new ArrayList<>();
    boolean hasFields = false;
    for (Class<?> type : hierarchy(value.getClass()).toList()) {
      for (Field field : carriedFields(type)) {
        try {
          hasFields = true;
          // A closed field has no content that can be read.
          Object held = field.trySetAccessible() ? field.get(value) : new Object();
          writeAt(path.then(field.getName(), held instanceof Map), held)
              .ifPresent(text -> objects.add(field.getName() + "=" + text));
        } catch (IllegalAccessException e) {
          throw new LinkageError(field + " has been opened", e);
        }
      }
    }
    return !hasFields && hasTransients(value) ? opaque(value) : String.join(", ", objects);
  }

  /** Such a class carries its transient fields by hand, as Guava's collections do. */
  private static boolean writesItself(Object value) {
    return value instanceof Serializable
        && hasTransients(value)
        && hierarchy(value.getClass())
            .flatMap(type -> Stream.of(type.getDeclaredMethods()))
            .anyMatch(method -> method.getName().matches("write(Object|Replace|External)"));
  }

  private static boolean hasTransients(Object value) {
    return hierarchy(value.getClass())
        .flatMap(type -> Stream.of(type.getDeclaredFields()))
        .anyMatch(field -> Modifier.isTransient(field.getModifiers()));
  }

  private static boolean declaresNoHash(Class<?> type) {
    return type.isEnum()
        || hierarchy(type)
            .filter(each -> each != Object.class)
            .flatMap(each -> Stream.of(each.getDeclaredMethods()))
            .noneMatch(method -> method.getName().equals("hashCode"));
  }

  private static Stream<Class<?>> hierarchy(Class<?> type) {
    return Stream.iterate(type, Objects::nonNull, Class::getSuperclass);
  }

  /** Those that Kryo would carry to another worker. */
  private static List<Field> carriedFields(Class<?> type) {
    return Stream.of(type.getDeclaredFields())
        .filter(field -> (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0)
        .filter(field -> !field.isSynthetic())
        .sorted(Comparator.comparing(Field::getName))
        .toList();
  }

  @SuppressWarnings("JavaUtilDate") // The user's choice of type.
  private static long millisOf(Date date) {
    return date.getTime();
  }

  private String opaque(Object value) {
    isOpaque = true;
    return value.getClass().getName();
  }
}
