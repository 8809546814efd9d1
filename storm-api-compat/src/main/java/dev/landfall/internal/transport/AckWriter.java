package dev.landfall.internal.transport;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.plan.ExecutorSpec;
import org.jspecify.annotations.Nullable;

/** The open batch of acks from one executor to one spout task. */
final class AckWriter {
  private final Inboxes inboxes;
  private final ExecutorSpec sender;
  private final int spoutTask;
  private final boolean isShared;
  private @Nullable AckBatch batch;
  private int lastSize = 1;

  AckWriter(Inboxes inboxes, ExecutorSpec sender, int spoutTask) {
    this.inboxes = inboxes;
    this.sender = sender;
    this.spoutTask = spoutTask;
    isShared = inboxes.shares(sender, spoutTask);
  }

  boolean isEmpty() {
    return batch == null;
  }

  boolean isFull() {
    return batch != null && batch.size() >= maxSize();
  }

  AckBatch batch() {
    if (batch == null) {
      batch = new AckBatch(Math.min(lastSize + lastSize / 4, maxSize()));
    }
    return batch;
  }

  private int maxSize() {
    return 2 * inboxes.batchSize();
  }

  void send(FeedbackChannel feedbackChannel) {
    AckBatch sealed = requireNonNull(batch);
    batch = null;
    lastSize = sealed.size();
    if (isShared) {
      inboxes.inboxOf(spoutTask).add(sealed);
    } else {
      if (inboxes.isInOneJvm()) {
        inboxes.inboxOf(spoutTask).expectOther();
      }
      feedbackChannel.send(
          new BatchRecord(BatchRecord.ACKS, sender.id(), spoutTask, 0, sealed.encode()));
    }
  }
}
