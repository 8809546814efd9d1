package dev.landfall.internal.routing;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The fields grouping's formula, {@code floorMod(deepHashCode(keys), n)}, without the key array.
 */
public final class KeyHash {
  private KeyHash() {}

  /** Returns the index, among {@code tasks} tasks, for the values at {@code positions}. */
  public static int index(List<Object> values, int[] positions, int tasks) {
    int hash = 1;
    for (int position : positions) {
      hash = 31 * hash + hash(values.get(position));
    }
    return floorMod(hash, tasks);
  }

  /** Returns the index for a key of all these values. */
  public static int index(List<Object> key, int tasks) {
    int hash = 1;
    for (Object value : key) {
      hash = 31 * hash + hash(value);
    }
    return floorMod(hash, tasks);
  }

  /** The library's method branches on the sign, which a processor cannot predict for a hash. */
  private static int floorMod(int hash, int tasks) {
    int remainder = hash % tasks;
    return remainder + (tasks & (remainder >> 31));
  }

  private static int hash(@Nullable Object key) {
    if (key == null) {
      return 0;
    }
    // An array of one element hashes to 31 plus that element's deep hash.
    return key.getClass().isArray() ? Arrays.deepHashCode(new Object[] {key}) - 31 : key.hashCode();
  }
}
