package dev.landfall.internal.transport;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.acking.Ids;
import dev.landfall.internal.plan.Edge;
import dev.landfall.internal.plan.ExecutorSpec;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The open batch from one executor to one task, or to all the tasks behind a broadcast edge. */
public final class BatchWriter {
  private static final int MAX_BYTES = 256 * 1024;
  private static final int MAX_SIZE_IN_ONLY_WORKER = 1024;

  /** See {@link #isDue}. A smaller batch comes of a slow flow, which a wait would not help. */
  private static final int MIN_SIZE_TO_WAIT = 128;

  private static final int MAX_WAITS = 3;

  private final Inboxes inboxes;
  private final ExecutorSpec sender;
  private final Edge edge;
  private final List<Integer> receivers;
  private final Inbox[] queues;
  private final ValuesCodec codec;
  private final boolean isBroadcast;
  private final boolean crossesWorkers;
  private final boolean takesLink;
  private final boolean checksSerialization;
  private final int maxSize;

  /** The receivers that take the values by reference: those in the sender's worker and JVM. */
  private List<Integer> sharers;

  private @Nullable TupleBatch batch;
  private @Nullable InFlightBatch previous;
  private int capacity = 1;
  private boolean hasSent;
  private int waits;

  /** How many more tuples {@link #append} may take. */
  private int room;

  BatchWriter(
      Inboxes inboxes,
      ExecutorSpec sender,
      Edge edge,
      List<Integer> receivers,
      ValuesCodec codec,
      boolean checksSerialization) {
    this.checksSerialization = checksSerialization;
    this.inboxes = inboxes;
    this.sender = sender;
    this.edge = edge;
    this.receivers = receivers;
    queues = receivers.stream().map(inboxes::inboxOf).toArray(Inbox[]::new);
    this.codec = codec;
    isBroadcast = edge.isBroadcast();
    crossesWorkers = !inboxes.isWithinWorker(sender, receivers);
    takesLink = crossesWorkers && inboxes.keepsWorkersWhole();
    maxSize = maxSize(inboxes, takesLink);
    sharers = findSharers();
  }

  /**
   * The more threads a batch wakes, the larger it may grow. In a topology's only worker process it
   * wakes just its receiver, and a small one lets that begin while the sender goes on. With further
   * workers that does not pay, since a full batch also sends the acks that wait for them.
   */
  private static int maxSize(Inboxes inboxes, boolean takesLink) {
    int usual = inboxes.batchSize();
    if (takesLink) {
      return Math.max(usual, Math.min(4 * usual, inboxes.capacity() / 2));
    }
    return inboxes.keepsWorkersWhole() && inboxes.plan().workerCount() == 1
        ? MAX_SIZE_IN_ONLY_WORKER
        : usual;
  }

  Edge edge() {
    return edge;
  }

  /** Whether {@code task} gets the tuple anyway, as part of the broadcast to a lower task. */
  boolean repeatsFor(int task) {
    return isBroadcast && task != receivers.get(0);
  }

  int size() {
    return batch == null ? 0 : batch.size();
  }

  boolean isFull() {
    return size() >= maxSize || (batch != null && batch.encodedBytes() >= MAX_BYTES);
  }

  /**
   * Whether to send the open batch now. While the engine still carries the previous batch, the open
   * one would only queue behind it, and so keeps growing. A slower engine thus gets fewer and
   * larger batches. Between worker processes a batch wakes nine threads, however small it is, so it
   * also sits out a few flushes of an executor that {@code isBusy}.
   */
  boolean isDue(boolean isBusy) {
    if (isFull()) {
      return true;
    }
    if (previous != null && !previous.hasArrivedElseWake(inboxes.inboxOf(sender.firstTask()))) {
      return false;
    }
    return !(isBusy && takesLink && size() >= MIN_SIZE_TO_WAIT && waits++ < MAX_WAITS);
  }

  /** Adds a tuple if all that it takes is one more reference in the open batch. */
  boolean append(int source, int stream, List<Object> values) {
    if (room == 0) {
      return false;
    }
    room--;
    requireNonNull(batch).add(source, stream, values, null);
    return true;
  }

  /** Adds a tuple, encoding it now if need be, so that the emit throws what Kryo throws. */
  void add(int source, int stream, List<Object> values) {
    if (checksSerialization) {
      var unused = codec.write(values, false);
    }
    if (batch == null && mayGainSharers()) {
      sharers = findSharers();
    }

    TupleBatch next =
        batch != null
            ? batch
            : new TupleBatch(
                isBroadcast, !crossesWorkers, capacity, sharers.size() < receivers.size());
    boolean needsKryo =
        sharers.size() < receivers.size()
            && !(crossesWorkers && codec.allowsPlainValues() && next.encodeIfPlain(values));
    next.add(source, stream, sharers.isEmpty() ? null : values, needsKryo ? encode(values) : null);
    batch = next;
    if (!isBroadcast && !checksSerialization && !sharers.isEmpty()) {
      room = maxSize - next.size();
    }
  }

  /**
   * Puts the tuple that was added last into the tree of {@code root}. The caller holds the outbox's
   * lock.
   */
  public void anchor(long root, long edgeId) {
    requireNonNull(batch).anchor(root, edgeId);
  }

  /** Returns the XOR of the edge ids that the receivers will ack for {@code edgeId}. */
  public long edgesOfCopies(long edgeId) {
    if (!isBroadcast) {
      return edgeId;
    }
    long all = 0;
    for (int task : receivers) {
      all ^= Ids.edgeOfCopy(edgeId, task);
    }
    return all;
  }

  /**
   * Closes the open batch, and counts it against each receiver's inbox in this JVM. On a cluster
   * the receivers in the sender's worker get it at once. Returns what the engine or the feedback
   * channel must carry, if anything.
   */
  List<BatchRecord> seal(BatchSizes sizes) {
    TupleBatch sealed = requireNonNull(batch);
    long sharedBytes = sizes.of(edge.index(), sealed.shared(), hasBacklog());
    sealed.close();
    capacity = Math.min(maxSize, sealed.size() + sealed.size() / 4);
    batch = null;
    room = 0;
    hasSent = true;
    waits = 0;

    if (!inboxes.keepsWorkersWhole()) {
      return expect(sealed, sharedBytes);
    }
    for (int task : sharers) {
      inboxes.handOver(new Message.Tuples(task, sealed, sharedBytes, edge.isFeedback()), edge);
    }
    return crossesWorkers ? recordsOf(inboxes.nextHandle(), sealed.encode()) : List.of();
  }

  /** Has the receivers in this JVM wait for a batch that the engine is to carry. */
  private List<BatchRecord> expect(TupleBatch sealed, long sharedBytes) {
    long handle = inboxes.nextHandle();
    boolean isEncoded = sharers.size() < receivers.size();
    boolean isHandedOver = isEncoded && isBetterHandedOver(sealed);
    Payload payload = isEncoded && !isHandedOver ? sealed.encode() : Payload.NONE;
    for (int task : receivers) {
      if (sharers.contains(task) || inboxes.holds(task)) {
        previous =
            sharers.contains(task)
                ? new InFlightBatch(sealed, sharedBytes)
                : new InFlightBatch(
                    isHandedOver ? sealed.withoutReferences() : null, sealed.encodedBytes());
        inboxes.inboxOf(task).expect(handle, task, previous, sealed.size());
      }
    }
    return recordsOf(handle, payload);
  }

  private List<BatchRecord> recordsOf(long handle, Payload payload) {
    return payload.toRecords(
        edge.index(), sender.id(), isBroadcast ? BatchRecord.EVERY_TASK : receivers.get(0), handle);
  }

  boolean leadsToFullInbox() {
    for (Inbox queue : queues) {
      if (queue.isFull()) {
        return true;
      }
    }
    return false;
  }

  private boolean hasBacklog() {
    for (Inbox queue : queues) {
      if (queue.hasBacklog()) {
        return true;
      }
    }
    return false;
  }

  /** An engine copies a large payload several times, even on its way to a task in this JVM. */
  private boolean isBetterHandedOver(TupleBatch sealed) {
    return sealed.encodedBytes() > Chunks.MAX_BYTES
        && !edge.isFeedback()
        && receivers.stream().allMatch(inboxes::holds);
  }

  private byte[] encode(List<Object> values) {
    try {
      return codec.write(values, !crossesWorkers);
    } catch (RuntimeException e) {
      if (crossesWorkers) {
        // Storm throws this type too.
        throw e instanceof IllegalArgumentException
                && String.valueOf(e.getMessage()).startsWith("Class is not registered")
            ? new IllegalArgumentException(
                e.getMessage()
                    + " Or set topology.fall.back.on.java.serialization to true, as it was before Storm 2.",
                e)
            : e;
      }
      throw new IllegalArgumentException(
          "\"%s\" sends \"%s\" values of %s, which cannot be serialized. Storm would pass them within a worker, but the engine runs the two tasks in different JVMs. Make them Serializable, or submit with 'landfall jar', which keeps each worker in one JVM."
              .formatted(
                  edge.from(),
                  edge.to(),
                  values.stream()
                      .filter(Objects::nonNull)
                      .map(value -> value.getClass().getName())
                      .toList()),
          e);
    }
  }

  /**
   * Whether a receiver may have started in this JVM since the last look. Once a feedback edge has
   * sent a batch, it must not switch transport: later batches could overtake earlier ones.
   */
  private boolean mayGainSharers() {
    return sharers.size() < receivers.size()
        && !inboxes.isInOneJvm()
        && !(edge.isFeedback() && hasSent);
  }

  private List<Integer> findSharers() {
    return receivers.stream().filter(task -> inboxes.shares(sender, task)).toList();
  }
}
