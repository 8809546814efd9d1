package dev.landfall.beam.internal.runtime;

import dev.landfall.internal.transport.BatchRecord;

/**
 * An element of the pipeline: a batch record, numbered from 0 among those with its sender and
 * receiver.
 */
public record SequencedBatch(long number, BatchRecord record) {
  public static final int NO_EDGE = -2;

  /** Carries nothing: it starts a task, or shows that a source is alive. */
  public static final SequencedBatch SIGNAL =
      new SequencedBatch(0, new BatchRecord(NO_EDGE, 0, BatchRecord.EVERY_TASK, 0, new byte[0]));

  public boolean isSignal() {
    return record.edge() == NO_EDGE;
  }
}
