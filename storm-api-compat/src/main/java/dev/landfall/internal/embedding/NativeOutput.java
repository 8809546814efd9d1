package dev.landfall.internal.embedding;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.storm.task.OutputCollector;
import org.apache.storm.tuple.Tuple;

/**
 * Storm tuples on their way into a native program. Thread safe.
 *
 * <p>A tuple that stems from native input is acked once the engine has it: the input leaves the
 * engine's state only after that, so a checkpoint holds either the input or its output. A tuple
 * that stems from a spout is acked only when the engine says that it is durable.
 */
public final class NativeOutput {
  private static final int MAX_QUEUED = 4096;

  /**
   * Sorts after the user's ids, and so shifts none of their task ids. Savepoints hold it in uids.
   */
  private static final String BOLT_PREFIX = "~output of ";

  /** Where the engine takes a tuple. */
  public interface Sink {
    void accept(String component, String stream, List<Object> values);
  }

  record Output(OutputCollector collector, Tuple tuple, boolean awaitsDurability) {}

  private final BlockingQueue<Output> queue = new ArrayBlockingQueue<>(MAX_QUEUED);
  private final Set<PendingAcks> pending = ConcurrentHashMap.newKeySet();
  private volatile Runnable listener = () -> {};

  NativeOutput() {}

  /** Returns the id of the output bolt that hands a component's tuples to the native program. */
  public static String boltOf(String component) {
    return BOLT_PREFIX + component;
  }

  /** Returns the component whose tuples {@code id} hands over, if it is an output bolt. */
  public static Optional<String> componentOf(String id) {
    return id.startsWith(BOLT_PREFIX)
        ? Optional.of(id.substring(BOLT_PREFIX.length()))
        : Optional.empty();
  }

  /** Sets what tells the engine, from any thread and without blocking, to call {@link #drain}. */
  public void onReady(Runnable newListener) {
    listener = newListener;
    newListener.run();
  }

  /** Hands over the tuples that wait now, and returns their number. */
  public int drain(Sink sink, PendingAcks pendingAcks) {
    List<Output> outputs = new ArrayList<>();
    queue.drainTo(outputs);
    for (Output output : outputs) {
      Tuple tuple = output.tuple();
      if (tuple.getSourceStreamId().equals(OrderedAckBolt.ACK_STREAM)) {
        ((Runnable) tuple.getValue(0)).run();
        continue;
      }
      sink.accept(tuple.getSourceComponent(), tuple.getSourceStreamId(), tuple.getValues());
      if (output.awaitsDurability()) {
        pendingAcks.add(output, this);
      } else {
        output.collector().ack(tuple);
      }
    }
    return outputs.size();
  }

  boolean isEmpty() {
    return queue.isEmpty();
  }

  /** Blocks while the engine is behind, which holds back the senders. */
  void put(Output output) throws InterruptedException {
    queue.put(output);
    listener.run();
  }

  /**
   * Keeps the trees that wait for a checkpoint alive, as that may take longer than the message
   * timeout.
   */
  void resetTimeouts() {
    pending.forEach(PendingAcks::resetTimeouts);
  }

  /** The tuples of one checkpoint or bundle that are not acked until it is durable. */
  public static final class PendingAcks {
    private final List<Output> held = new ArrayList<>();
    private final Set<NativeOutput> owners = new HashSet<>();

    public synchronized boolean isEmpty() {
      return held.isEmpty();
    }

    /** Says that the tuples are durable. */
    public synchronized void ack() {
      owners.forEach(owner -> owner.pending.remove(this));
      held.forEach(output -> output.collector().ack(output.tuple()));
      held.clear();
    }

    private synchronized void add(Output output, NativeOutput owner) {
      held.add(output);
      if (owners.add(owner)) {
        owner.pending.add(this);
      }
    }

    private synchronized void resetTimeouts() {
      held.forEach(output -> output.collector().resetTimeout(output.tuple()));
    }
  }
}
