package dev.landfall.cluster.internal.job;

import java.lang.reflect.Field;
import java.util.Optional;

/** Reads the few private fields of Flink's for which it has no call. */
final class FlinkFields {
  private FlinkFields() {}

  /** Is empty if this Flink has no such field. */
  static <T> Optional<T> find(Class<?> declarer, String name, Object owner, Class<T> type) {
    try {
      Field field = declarer.getDeclaredField(name);
      field.setAccessible(true);
      return Optional.ofNullable(field.get(owner)).filter(type::isInstance).map(type::cast);
    } catch (ReflectiveOperationException e) {
      return Optional.empty();
    }
  }
}
