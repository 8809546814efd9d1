package dev.landfall.internal.state;

import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.transport.BatchRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;

/**
 * The store of a local run. Nothing outlasts its JVM but a savepoint at the end, so each change is
 * durable at once. Thread safe.
 */
public final class HeapStateStore {
  private final Plan plan;
  private final StateStore store;
  private final Map<String, Map<String, byte[]>> tables;
  private final Map<Integer, Map<String, byte[]>> staged = new HashMap<>();
  private long checkpoints;

  /** Connects the client, whose tasks then find what {@code tables} has for them. */
  public HeapStateStore(Plan plan, StateClient client, Map<String, Map<String, byte[]>> tables) {
    this.plan = plan;
    this.tables = new HashMap<>(tables);
    store = new StateStore(plan, client::receive);
    client.connect(this::receive);
  }

  /** Returns a copy, since a shutdown that was cut off may leave tasks running. */
  public synchronized SavepointFiles.Content content() {
    Map<String, Map<String, byte[]>> copy = new HashMap<>();
    tables.forEach((task, table) -> copy.put(task, new HashMap<>(table)));
    return new SavepointFiles.Content(StateManifest.of(plan), copy);
  }

  private synchronized void receive(BatchRecord record) {
    try {
      var unused =
          store.receive(
              record,
              StateTable.over(
                  tables.computeIfAbsent(
                      StateManifest.keyOf(plan, record.task()), key -> new HashMap<>())),
              StateTable.over(staged.computeIfAbsent(record.task(), task -> new HashMap<>())));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    store.onSnapshot(++checkpoints);
    store.onComplete(checkpoints);
  }
}
