package dev.landfall.internal.state;

import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.transport.BatchRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;

/** The tables of all tasks in maps, by {@link StateManifest#keyOf}. Not thread safe. */
public final class HeapTables {
  private final Plan plan;
  private final Map<String, Map<String, byte[]>> entries;
  private final Map<Integer, Map<String, byte[]>> staged = new HashMap<>();

  /** Begins with a copy of {@code saved}. */
  public HeapTables(Plan plan, Map<String, Map<String, byte[]>> saved) {
    this.plan = plan;
    entries = copyOf(saved);
  }

  /** Has the store apply a record to its task's tables. */
  public void apply(StateStore store, BatchRecord record) {
    try {
      var unused =
          store.receive(
              record,
              StateTable.over(
                  entries.computeIfAbsent(
                      StateManifest.keyOf(plan, record.task()), key -> new HashMap<>())),
              StateTable.over(staged.computeIfAbsent(record.task(), task -> new HashMap<>())));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Map<String, Map<String, byte[]>> snapshot() {
    return copyOf(entries);
  }

  private static Map<String, Map<String, byte[]>> copyOf(Map<String, Map<String, byte[]>> tables) {
    Map<String, Map<String, byte[]>> copy = new HashMap<>();
    tables.forEach((task, table) -> copy.put(task, new HashMap<>(table)));
    return copy;
  }
}
