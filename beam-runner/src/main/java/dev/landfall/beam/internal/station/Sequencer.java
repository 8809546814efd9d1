package dev.landfall.beam.internal.station;

import dev.landfall.internal.transport.Parcel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Restores the order of the envelopes from one executor to one task, and drops repeats. */
final class Sequencer {
  private final Map<Long, Parcel> early = new HashMap<>();
  private long next;

  /** Returns the parcels that are now due, in order. */
  synchronized List<Parcel> accept(Envelope envelope) {
    if (envelope.number() >= next) {
      early.put(envelope.number(), envelope.parcel());
    }
    List<Parcel> due = new ArrayList<>(1);
    for (Parcel parcel = early.remove(next); parcel != null; parcel = early.remove(++next)) {
      due.add(parcel);
    }
    return due;
  }

  synchronized boolean has(long number) {
    return number < next || early.containsKey(number);
  }

  synchronized int heldBack() {
    return early.size();
  }

  synchronized long next() {
    return next;
  }
}
