package dev.landfall.internal.transport;

/** What an executor finds in its inbox. */
public sealed interface Message permits Message.Tuples, Message.Action, AckBatch {
  /** Input for one task, which takes about that many {@code bytes} of the heap. */
  record Tuples(int task, TupleBatch batch, long bytes, boolean isFeedback) implements Message {}

  /** Work that queues with the input, such as a tick. */
  record Action(Runnable work) implements Message {}
}
