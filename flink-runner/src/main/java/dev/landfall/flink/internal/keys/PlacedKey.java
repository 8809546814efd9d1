package dev.landfall.flink.internal.keys;

import dev.landfall.flink.StormKey;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A key with the hash that its {@link KeyPlacement} gave it. */
public final class PlacedKey implements StormKey {
  private final Object[] values;
  private final int hash;

  PlacedKey(List<Object> values, int hash) {
    this.values = values.toArray();
    this.hash = hash;
  }

  @Override
  public List<Object> values() {
    return Collections.unmodifiableList(Arrays.asList(values));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PlacedKey key && Arrays.deepEquals(values, key.values);
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    return Arrays.deepToString(values);
  }
}
