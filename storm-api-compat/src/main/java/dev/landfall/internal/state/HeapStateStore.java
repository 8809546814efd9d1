package dev.landfall.internal.state;

import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.transport.BatchRecord;
import java.util.Map;

/**
 * The store of a local run. Nothing outlasts its JVM but a savepoint at the end, so each change is
 * durable at once. Thread safe.
 */
public final class HeapStateStore {
  private final Plan plan;
  private final StateStore store;
  private final HeapTables tables;
  private long checkpoints;

  /** Connects the client, whose tasks then find what {@code tables} has for them. */
  public HeapStateStore(Plan plan, StateClient client, Map<String, Map<String, byte[]>> tables) {
    this.plan = plan;
    this.tables = new HeapTables(plan, tables);
    store = new StateStore(plan, client::receive);
    client.connect(this::receive);
  }

  /** Returns a copy, since a shutdown that was cut off may leave tasks running. */
  public synchronized SavepointFiles.Content content() {
    return new SavepointFiles.Content(StateManifest.of(plan), tables.snapshot());
  }

  private synchronized void receive(BatchRecord record) {
    tables.apply(store, record);
    store.onSnapshot(++checkpoints);
    store.onComplete(checkpoints);
  }
}
