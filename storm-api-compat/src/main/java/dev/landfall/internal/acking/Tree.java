package dev.landfall.internal.acking;

import dev.landfall.internal.metrics.Counts;
import org.jspecify.annotations.Nullable;

/** One tracked spout emit, from the emit until its ack or fail. */
public final class Tree {
  private final long root;
  private final Object messageId;
  private final Counts counts;
  private final long sampledAtMillis;

  /** The XOR of the edges that were created or acked so far; 0 when all are acked. */
  long edges;

  /** The ledger's period in which the tree was opened or its timeout was last reset. */
  int period;

  boolean isComplete;

  /** The next tree in the same slot of the ledger. */
  @Nullable Tree next;

  /** {@code sampledAtMillis} is 0 unless the tree's latency is being measured. */
  public Tree(long root, Object messageId, Counts counts, long sampledAtMillis) {
    this.root = root;
    this.messageId = messageId;
    this.counts = counts;
    this.sampledAtMillis = sampledAtMillis;
  }

  public long root() {
    return root;
  }

  /** Whether it has left its ledger through an ack, and not by a fail or a timeout. */
  public boolean isComplete() {
    return isComplete;
  }

  public Object messageId() {
    return messageId;
  }

  /** The counts of the stream that it was emitted on. */
  public Counts counts() {
    return counts;
  }

  public long sampledAtMillis() {
    return sampledAtMillis;
  }
}
