package dev.landfall.internal.transport;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Parcels for forward edges, from when an executor seals them until its engine takes them. */
public final class Shipments {
  /** Well above a full queue of small tuples, so that only large ones wait for it. */
  static final int MAX_BYTES = 4 * 1024 * 1024;

  private record Shipment(Parcel parcel, int tuples) {}

  private final Queue<Shipment> queue = new ConcurrentLinkedQueue<>();
  private final AtomicLong tuples = new AtomicLong();
  private final AtomicLong bytes = new AtomicLong();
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
    bytes.addAndGet(-next.parcel().payload().length);
    return next.parcel();
  }

  public void signal() {
    listener.run();
  }

  void add(Parcel parcel, int size) {
    tuples.addAndGet(size);
    bytes.addAndGet(parcel.payload().length);
    for (Parcel piece : Pieces.of(parcel)) {
      queue.add(new Shipment(piece, piece.bytesToCome() == 0 ? size : 0));
    }
  }

  public int size() {
    return queue.size();
  }

  boolean isFull(int maxTuples) {
    return tuples.get() >= maxTuples || bytes.get() >= MAX_BYTES;
  }
}
