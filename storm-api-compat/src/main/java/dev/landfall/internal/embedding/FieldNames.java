package dev.landfall.internal.embedding;

import java.util.List;

/** Matches the field names that a user gives with those that a stream or a type has. */
public final class FieldNames {
  private FieldNames() {}

  /** Returns where each wanted field stands; {@code owner} is the subject of an error message. */
  public static int[] positions(List<String> wanted, List<String> declared, String owner) {
    for (String field : wanted) {
      if (!declared.contains(field)) {
        throw new IllegalArgumentException(
            "%s has no field \"%s\". Choose among %s.".formatted(owner, field, declared));
      }
    }
    return wanted.stream().mapToInt(declared::indexOf).toArray();
  }

  public static String describe(String component, String stream) {
    return "Stream \"%s\" of \"%s\"".formatted(stream, component);
  }
}
