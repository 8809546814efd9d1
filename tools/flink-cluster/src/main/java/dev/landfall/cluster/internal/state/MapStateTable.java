package dev.landfall.cluster.internal.state;

import dev.landfall.internal.state.StateTable;
import java.util.Map;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.util.function.FunctionUtils;
import org.apache.flink.util.function.ThrowingRunnable;
import org.jspecify.annotations.Nullable;

/** The entries that a keyed state has under the operator's current key. */
record MapStateTable(MapState<String, byte[]> state) implements StateTable {
  @Override
  public void put(String key, byte[] value) {
    ThrowingRunnable.unchecked(() -> state.put(key, value)).run();
  }

  @Override
  public byte @Nullable [] take(String key) {
    byte[] value = FunctionUtils.uncheckedSupplier(() -> state.get(key)).get();
    remove(key);
    return value;
  }

  @Override
  public void remove(String key) {
    ThrowingRunnable.unchecked(() -> state.remove(key)).run();
  }

  @Override
  public void clear() {
    state.clear();
  }

  @Override
  public Iterable<Map.Entry<String, byte[]>> entries() {
    return FunctionUtils.uncheckedSupplier(state::entries).get();
  }
}
