package dev.landfall.cli.internal.verify.trial;

/**
 * The way to a value within a tuple: a field, and then the keys of maps and the fields of objects,
 * with dots between. A list's elements have the list's path.
 *
 * @param brief the same without the fields in which an object holds a map, which users rarely know
 */
record ValuePath(String field, String full, String brief) {
  static ValuePath of(String field) {
    return new ValuePath(field, field, field);
  }

  ValuePath then(String step, boolean isOptional) {
    return new ValuePath(field, full + "." + step, isOptional ? brief : brief + "." + step);
  }
}
