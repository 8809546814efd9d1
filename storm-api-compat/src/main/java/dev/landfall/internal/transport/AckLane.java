package dev.landfall.internal.transport;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.plan.ExecutorSpec;
import org.jspecify.annotations.Nullable;

/** The open batch of acks from one executor to one spout task. */
final class AckLane {
  private final Exchange exchange;
  private final ExecutorSpec sender;
  private final int spoutTask;
  private final boolean isShared;
  private @Nullable AckBatch batch;
  private int lastSize = 1;

  AckLane(Exchange exchange, ExecutorSpec sender, int spoutTask) {
    this.exchange = exchange;
    this.sender = sender;
    this.spoutTask = spoutTask;
    isShared = exchange.shares(sender, spoutTask);
  }

  boolean isEmpty() {
    return batch == null;
  }

  boolean isFull() {
    return batch != null && batch.size() >= 2 * exchange.batchSize();
  }

  void add(AckBatch.Kind kind, long root, long edges) {
    if (batch == null) {
      batch = new AckBatch(lastSize);
    }
    batch.add(kind, root, edges);
  }

  void send(BackChannel backChannel) {
    AckBatch sealed = requireNonNull(batch);
    batch = null;
    lastSize = sealed.size();
    if (isShared) {
      exchange.inboxOf(spoutTask).add(sealed);
    } else {
      if (exchange.isEmbedded()) {
        exchange.inboxOf(spoutTask).expectOther();
      }
      backChannel.send(new Parcel(Parcel.ACKS, sender.id(), spoutTask, 0, sealed.encode()));
    }
  }
}
