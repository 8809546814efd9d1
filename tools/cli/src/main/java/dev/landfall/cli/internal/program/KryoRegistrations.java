package dev.landfall.cli.internal.program;

import java.util.Map;

/** Nimbus merges a topology's Kryo registrations into one map, but accepts only a list. */
public final class KryoRegistrations {
  private KryoRegistrations() {}

  public static Object asSubmitted(Object stored) {
    return stored instanceof Map<?, ?> merged
        ? merged.entrySet().stream()
            .map(
                each ->
                    each.getValue() == null
                        ? each.getKey()
                        : Map.of(each.getKey(), each.getValue()))
            .toList()
        : stored;
  }
}
