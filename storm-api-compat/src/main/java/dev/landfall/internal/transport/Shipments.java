package dev.landfall.internal.transport;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Parcels for forward edges, from when an executor seals them until its engine takes them. */
public final class Shipments {
  private record Shipment(Parcel parcel, int tuples) {}

  private final Queue<Shipment> queue = new ConcurrentLinkedQueue<>();
  private final AtomicLong tuples = new AtomicLong();
  private volatile Runnable listener = () -> {};

  /** Sets what tells the engine, from any thread and without blocking, to call {@link #poll}. */
  public void onReady(Runnable newListener) {
    listener = newListener;
    newListener.run();
  }

  public @Nullable Parcel poll() {
    Shipment next = queue.poll();
    if (next == null) {
      return null;
    }
    tuples.addAndGet(-next.tuples());
    return next.parcel();
  }

  public void signal() {
    listener.run();
  }

  void add(Parcel parcel, int size) {
    tuples.addAndGet(size);
    for (Parcel piece : Pieces.of(parcel)) {
      queue.add(new Shipment(piece, piece.bytesToCome() == 0 ? size : 0));
    }
  }

  public int size() {
    return queue.size();
  }

  long tuples() {
    return tuples.get();
  }
}
