package dev.landfall.internal.legacy;

import java.util.Arrays;
import java.util.List;
import org.apache.storm.Config;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for methods that are gone. Each takes the old receiver, if any, and the old arguments.
 */
public final class OldCalls {
  private OldCalls() {}

  public static void setTopologyStrategy(Config conf, Class<?> strategy) {
    conf.setTopologyStrategy(strategy.getName());
  }

  public static int listHashCode(@Nullable List<?> values) {
    return values == null ? 1 : Arrays.deepHashCode(values.toArray());
  }

  /** In Storm 0.9 this was Java serialization, where today's is Thrift's. */
  public static Object deserialize(byte[] bytes) {
    return Utils.javaDeserialize(bytes, Object.class);
  }
}
