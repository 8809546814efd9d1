package dev.landfall.internal.state;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * An entry of a task's state as the store has it, or its removal. Savepoints hold this form.
 *
 * @param key the UTF-8 bytes of the namespace, a zero and the key's bytes, with a character for
 *     each byte
 * @param value is null if the entry is removed
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing compares entries.
public record StoredEntry(String key, byte @Nullable [] value) {
  /** That of the state which a bolt gets in {@code initState}. */
  public static final String MAIN_NAMESPACE = "";

  private static final int REMOVED = -1;

  public static String keyOf(String namespace, byte[] key) {
    return new String(namespace.getBytes(UTF_8), ISO_8859_1) + '\0' + new String(key, ISO_8859_1);
  }

  public String namespace() {
    return new String(key.substring(0, key.indexOf(0)).getBytes(ISO_8859_1), UTF_8);
  }

  public byte[] keyBytes() {
    return key.substring(key.indexOf(0) + 1).getBytes(ISO_8859_1);
  }

  void writeTo(DataOutputStream out) throws IOException {
    out.writeInt(key.length());
    out.write(key.getBytes(ISO_8859_1));
    out.writeInt(value == null ? REMOVED : value.length);
    if (value != null) {
      out.write(value);
    }
  }

  /** Returns null at the end of the entries, which {@link #writeEnd} marks. */
  static @Nullable StoredEntry readFrom(DataInputStream in) throws IOException {
    int keyLength = in.readInt();
    if (keyLength == 0) {
      return null;
    }
    String key = new String(in.readNBytes(keyLength), ISO_8859_1);
    int length = in.readInt();
    return new StoredEntry(key, length == REMOVED ? null : in.readNBytes(length));
  }

  static void writeEnd(DataOutputStream out) throws IOException {
    out.writeInt(0);
  }
}
