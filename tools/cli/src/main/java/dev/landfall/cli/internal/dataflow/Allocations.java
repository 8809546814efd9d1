package dev.landfall.cli.internal.dataflow;

import dev.landfall.cli.internal.dataflow.Fact.Allocation;
import java.util.HashMap;
import java.util.Map;

/** What the objects that a call makes may hold, by field or index, whenever it was stored. */
final class Allocations {
  /** The key of an element whose index is not known. */
  static final String ANY = "[]";

  private final Map<Allocation, Map<Object, FlowValue>> contents = new HashMap<>();

  void store(FlowValue owner, Object key, FlowValue value) {
    for (Allocation each : owner.all(Allocation.class)) {
      contents
          .computeIfAbsent(each, unused -> new HashMap<>())
          .merge(key, value.sized(1), FlowValue::or);
    }
  }

  Map<Object, FlowValue> of(FlowValue owner) {
    Map<Object, FlowValue> all = new HashMap<>();
    for (Allocation each : owner.all(Allocation.class)) {
      contents
          .getOrDefault(each, Map.of())
          .forEach((key, value) -> all.merge(key, value, FlowValue::or));
    }
    return all;
  }

  FlowValue elementsOf(FlowValue owner) {
    return of(owner).values().stream().reduce(FlowValue.UNKNOWN, FlowValue::or);
  }

  /** Returns the value together with all that it holds, at any depth. */
  FlowValue deep(FlowValue value) {
    FlowValue all = value.sized(1);
    for (FlowValue before = null; !all.equals(before); ) {
      before = all;
      all = all.or(elementsOf(all));
    }
    return all;
  }
}
