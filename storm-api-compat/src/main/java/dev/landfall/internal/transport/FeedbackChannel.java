package dev.landfall.internal.transport;

/**
 * Carries what a dataflow graph cannot: acks, and the tuples of edges that close a cycle. Each
 * engine has one, which hands the batch record to {@link Inboxes#deliver} in the receiver's JVM.
 */
public interface FeedbackChannel {
  /**
   * Must not block, or a cycle could deadlock, and must keep one sender's batch records in order.
   */
  void send(BatchRecord record);

  /**
   * Whether so much waits to be carried that its senders should take no more input. That cannot
   * deadlock, since the receiving end takes each batch record whatever its executors do.
   */
  default boolean isFull() {
    return false;
  }
}
