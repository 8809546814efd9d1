package dev.landfall.flink.internal.savepoint;

import dev.landfall.internal.remote.OperatorUids;
import dev.landfall.internal.state.StateManifest;
import dev.landfall.internal.state.StoredEntry;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.api.common.typeutils.base.array.BytePrimitiveArraySerializer;
import org.apache.flink.runtime.jobgraph.OperatorID;

/**
 * Version 1 of the format. One operator has all state, keyed by {@link StateManifest#keyOf}.
 * Nothing here may change.
 */
public final class StateFormat {
  public static final String UID = "landfall-state";
  public static final int KEY_GROUPS = 128;

  private StateFormat() {}

  /** A task's {@link StoredEntry}s. */
  public static MapStateDescriptor<String, byte[]> entries() {
    return new MapStateDescriptor<>(
        "entries", StringSerializer.INSTANCE, BytePrimitiveArraySerializer.INSTANCE);
  }

  /** The parts of a commit that has not arrived whole. No reader needs them. */
  public static MapStateDescriptor<String, byte[]> staged() {
    return new MapStateDescriptor<>(
        "staged", StringSerializer.INSTANCE, BytePrimitiveArraySerializer.INSTANCE);
  }

  /** Union state, with the JSON of the {@link StateManifest} as its one element. */
  public static ListStateDescriptor<String> manifest() {
    return new ListStateDescriptor<>("manifest", StringSerializer.INSTANCE);
  }

  public static OperatorID idOf(String uid) {
    return new OperatorID(OperatorUids.hash(uid));
  }
}
