package dev.landfall.internal.runtime;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Holds the one object that an engine keeps beside a run or a runtime. Thread safe. */
public final class EngineState {
  private @Nullable Object value;

  /** Returns that object, which the first call makes. */
  public synchronized <T> T get(Class<T> type, Supplier<T> factory) {
    if (value == null) {
      value = factory.get();
    }
    return type.cast(value);
  }
}
