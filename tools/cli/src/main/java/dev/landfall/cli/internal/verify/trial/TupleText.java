package dev.landfall.cli.internal.verify.trial;

import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A tuple's values as they are compared. A trial may hold a million, so each is two strings.
 *
 * @param whole decides whether two tuples are equal; see {@link ValueText}
 * @param packedParts the field, the path and the text of each simple value, to name a difference by
 */
public record TupleText(String whole, String packedParts) implements Serializable {
  private static final String SEPARATOR = "\0";

  /** One simple value. */
  public record Part(String field, String path, String text) {}

  public TupleText(String whole) {
    this(whole, "");
  }

  public static TupleText of(String whole, List<Part> parts) {
    return new TupleText(
        whole,
        parts.stream()
            .flatMap(part -> Stream.of(part.field, part.path, part.text))
            .map(text -> text.replace(SEPARATOR, " "))
            .collect(joining(SEPARATOR)));
  }

  public List<Part> parts() {
    String[] all = packedParts.split(SEPARATOR, -1);
    return IntStream.range(0, all.length / 3)
        .mapToObj(at -> new Part(all[3 * at], all[3 * at + 1], all[3 * at + 2]))
        .toList();
  }
}
