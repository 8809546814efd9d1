package dev.landfall.cli.internal.explain;

import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.cli.internal.report.Printable;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One field of a key, given as {@code TYPE:TEXT}. The type matters, since it decides the hash.
 *
 * @param isAssumed whether the user gave no type
 */
record KeyValue(Type type, String text, boolean isAssumed) {
  enum Type {
    STRING,
    INT,
    LONG,
    SHORT,
    BYTE,
    DOUBLE,
    FLOAT,
    BOOLEAN,
    CHAR,
    DECIMAL,
    UUID,
    BYTES,
    NULL;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Takes anything that does not start with a type as a string, such as {@code user:7}. */
  static KeyValue parse(String given) {
    String[] parts = given.split(":", 2);
    String prefix = parts[0].equalsIgnoreCase("integer") ? "int" : parts[0];
    KeyValue value =
        Stream.of(Type.values())
            .filter(type -> parts.length == 2 && type.name().equalsIgnoreCase(prefix))
            .map(type -> new KeyValue(type, parts[1], false))
            .findAny()
            .orElse(new KeyValue(Type.STRING, given, true));
    if (!value.isValid()) {
      throw CommandException.usage(
          Printable.of(
              "--key has \"%s\", but \"%s\" is not a value of type %s. Correct it, or write string:%1$s if that is the text."
                  .formatted(given, value.text, value.type)));
    }
    return value;
  }

  /** The object that a tuple would hold. */
  @Nullable Object object() {
    return switch (type) {
      case STRING -> text;
      case INT -> Integer.valueOf(text);
      case LONG -> Long.valueOf(text);
      case SHORT -> Short.valueOf(text);
      case BYTE -> Byte.valueOf(text);
      case DOUBLE -> Double.valueOf(text);
      case FLOAT -> Float.valueOf(text);
      case BOOLEAN -> Boolean.valueOf(matching("(?i)true|false"));
      case CHAR -> matching("[\\x{0}-\\x{ffff}]").charAt(0);
      case DECIMAL -> new BigDecimal(text);
      case UUID -> UUID.fromString(text);
      case BYTES -> HexFormat.of().parseHex(text);
      case NULL -> {
        var unused = matching("");
        yield null;
      }
    };
  }

  /** What else the user may have meant, if a string was assumed. */
  Optional<KeyValue> otherReading() {
    return Stream.of(Type.LONG, Type.DOUBLE, Type.BOOLEAN, Type.UUID)
        .filter(other -> isAssumed && (other != Type.DOUBLE || text.matches("-?\\d*\\.\\d+")))
        .map(other -> new KeyValue(other, text, false))
        .filter(KeyValue::isValid)
        .findFirst();
  }

  /** Such as {@code long 42} or {@code string "the"}. */
  String description() {
    return switch (type) {
      case STRING -> "string \"" + text + "\"";
      case NULL -> "null";
      default -> type + " " + text;
    };
  }

  private boolean isValid() {
    try {
      var unused = object();
      return true;
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  private String matching(String pattern) {
    if (!text.matches(pattern)) {
      throw new IllegalArgumentException(text);
    }
    return text;
  }
}
