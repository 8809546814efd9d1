package dev.landfall.internal.transport;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Parcels that wait for a {@link BackChannel} to carry them. Adding never blocks. Thread safe. */
public final class ParcelQueue {
  /** What a parcel takes beside its payload, roughly. */
  private static final int OVERHEAD_BYTES = 64;

  private final BlockingQueue<Parcel> parcels = new LinkedBlockingQueue<>();
  private final AtomicLong bytes = new AtomicLong();

  public void add(Parcel parcel) {
    bytes.addAndGet(OVERHEAD_BYTES + parcel.payload().length);
    parcels.add(parcel);
  }

  /** Waits for a parcel. */
  public Parcel take() throws InterruptedException {
    return uncounted(parcels.take());
  }

  /** Hands over the parcels that are there now, in order. Only one thread may take. */
  public void drainTo(Consumer<Parcel> carrier) {
    for (int left = parcels.size(); left > 0; left--) {
      carrier.accept(uncounted(parcels.remove()));
    }
  }

  public boolean isFull() {
    return bytes.get() >= Shipments.MAX_BYTES;
  }

  private Parcel uncounted(Parcel parcel) {
    bytes.addAndGet(-OVERHEAD_BYTES - parcel.payload().length);
    return parcel;
  }
}
