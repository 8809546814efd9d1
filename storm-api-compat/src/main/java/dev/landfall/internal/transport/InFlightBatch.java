package dev.landfall.internal.transport;

import org.jspecify.annotations.Nullable;

/** A batch on its way through the engine to a task in the same JVM. */
final class InFlightBatch {
  /** What the receiver's inbox has counted for it. */
  final long bytes;

  /** Null if the receiver must decode the batch record. */
  private @Nullable TupleBatch shared;

  private volatile boolean hasArrived;
  private volatile @Nullable Inbox waiter;

  InFlightBatch(@Nullable TupleBatch shared, long bytes) {
    this.shared = shared;
    this.bytes = bytes;
  }

  /**
   * Returns whether it has arrived. If not, its arrival will wake the executor of {@code inbox}.
   */
  boolean hasArrivedElseWake(Inbox inbox) {
    waiter = inbox;
    return hasArrived;
  }

  @Nullable TupleBatch arrive() {
    hasArrived = true;
    Inbox waiting = waiter;
    if (waiting != null) {
      waiting.wake();
    }
    TupleBatch batch = shared;
    shared = null; // The writer keeps this object, but must not keep the tuples.
    return batch;
  }
}
