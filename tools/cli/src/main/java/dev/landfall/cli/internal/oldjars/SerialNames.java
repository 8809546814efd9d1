package dev.landfall.cli.internal.oldjars;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ObjectStreamConstants;
import java.util.Set;
import java.util.TreeSet;

/**
 * The class names and strings in Java's serialized form, with slashes for dots. They are found by a
 * search of the bytes, since deserializing would run the user's code once more, and would miss the
 * objects that Trident nests as bytes. A chance match names no class, and so is harmless.
 */
public record SerialNames(Set<String> classes, Set<String> texts) {
  public static SerialNames in(byte[] bytes) {
    return new SerialNames(
        after(ObjectStreamConstants.TC_CLASSDESC, bytes),
        after(ObjectStreamConstants.TC_STRING, bytes));
  }

  /**
   * Whether a lambda is serialized. If so, the texts include the class and the method of its body.
   */
  boolean hasLambda() {
    return classes.contains("java/lang/invoke/SerializedLambda");
  }

  private static Set<String> after(byte tag, byte[] bytes) {
    Set<String> names = new TreeSet<>();
    for (int at = 0; at + 3 < bytes.length; at++) {
      int length = Byte.toUnsignedInt(bytes[at + 2]);
      if (bytes[at] == tag && bytes[at + 1] == 0 && at + 3 + length <= bytes.length) {
        names.add(new String(bytes, at + 3, length, UTF_8).replace('.', '/'));
      }
    }
    names.removeIf(
        name ->
            name.isEmpty()
                || !name.chars()
                    .allMatch(
                        each ->
                            each == '/' || (each >= ' ' && Character.isJavaIdentifierPart(each))));
    return names;
  }
}
