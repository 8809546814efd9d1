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
import java.util.UUID;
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

  private final Set<Object> enclosing = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<Class<?>> types = new HashSet<>();
  private boolean isOpaque;

  private ValueText() {}

  /** A long text is cut, and ends with a digest of the whole. */
  public static String of(List<?> values) {
    ValueText writer = new ValueText();
    String text = writer.write(values);
    if (text.length() > MAX_LENGTH) {
      text = text.substring(0, MAX_LENGTH) + "... " + UUID.nameUUIDFromBytes(text.getBytes(UTF_8));
    }
    return writer.isOpaque ? OPAQUE + text : text;
  }

  /** Whether equal text says nothing about the values. */
  public static boolean isOpaque(String text) {
    return text.startsWith(OPAQUE);
  }

  /** Whether something in a key, such as an enum, hashes differently in each JVM. */
  static boolean hasIdentityHash(List<?> key) {
    ValueText writer = new ValueText();
    writer.write(key);
    return writer.types.stream().anyMatch(type -> !type.isArray() && declaresNoHash(type));
  }

  private String write(@Nullable Object value) {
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
      return map.entrySet().stream().map(this::write).sorted().collect(joining(", ", "{", "}"));
    } else if (value instanceof Map.Entry<?, ?> entry) {
      return write(entry.getKey()) + ": " + write(entry.getValue());
    } else if (value instanceof ITuple tuple) {
      return write(tuple.getValues());
    }
    Class<?> type = value instanceof Enum<?> each ? each.getDeclaringClass() : value.getClass();
    types.add(type);
    return type.getSimpleName() + "(" + writeContent(value) + ")";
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
    for (Class<?> type : hierarchy(value.getClass()).toList()) {
      for (Field field : carriedFields(type)) {
        try {
          objects.add(
              field.getName()
                  + "="
                  + (field.trySetAccessible() ? write(field.get(value)) : opaque(value)));
        } catch (IllegalAccessException e) {
          throw new LinkageError(field + " has been opened", e);
        }
      }
    }
    return objects.isEmpty() && hasTransients(value) ? opaque(value) : String.join(", ", objects);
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
