package dev.landfall.internal.state;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A map that an engine keeps for one task, in its checkpointed state. */
public interface StateTable {
  void put(String key, byte[] value);

  /** Returns the value that it had. */
  byte @Nullable [] take(String key);

  void remove(String key);

  void clear();

  Iterable<Map.Entry<String, byte[]>> entries();

  static StateTable over(Map<String, byte[]> map) {
    return new StateTable() {
      @Override
      public void put(String key, byte[] value) {
        map.put(key, value);
      }

      @Override
      public byte @Nullable [] take(String key) {
        return map.remove(key);
      }

      @Override
      public void remove(String key) {
        map.remove(key);
      }

      @Override
      public void clear() {
        map.clear();
      }

      @Override
      public Iterable<Map.Entry<String, byte[]>> entries() {
        return map.entrySet();
      }
    };
  }
}
