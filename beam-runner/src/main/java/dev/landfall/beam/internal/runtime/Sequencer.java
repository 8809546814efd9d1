package dev.landfall.beam.internal.runtime;

import dev.landfall.internal.transport.BatchRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Restores the order of the batches from one executor to one task, and drops repeats. */
final class Sequencer {
  private final Map<Long, BatchRecord> early = new HashMap<>();
  private long next;

  /** Returns the batch records that are now due, in order. */
  synchronized List<BatchRecord> accept(SequencedBatch batch) {
    if (batch.number() >= next) {
      early.put(batch.number(), batch.record());
    }
    List<BatchRecord> due = new ArrayList<>(1);
    for (BatchRecord record = early.remove(next); record != null; record = early.remove(++next)) {
      due.add(record);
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
