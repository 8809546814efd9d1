package dev.landfall.internal.oldstorm;

import java.nio.ByteBuffer;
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

  /** For a call of a scheme, which took an array before Storm 1. */
  public static @Nullable ByteBuffer toBuffer(byte @Nullable [] bytes) {
    return bytes == null ? null : ByteBuffer.wrap(bytes);
  }

  /** For a scheme that still takes an array. */
  public static byte @Nullable [] toArray(@Nullable ByteBuffer bytes) {
    return bytes == null ? null : Utils.toByteArray(bytes);
  }
}
