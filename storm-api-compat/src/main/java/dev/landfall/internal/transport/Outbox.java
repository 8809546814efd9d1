package dev.landfall.internal.transport;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.acking.Ids;
import dev.landfall.internal.plan.Edge;
import dev.landfall.internal.plan.ExecutorSpec;
import dev.landfall.internal.plan.Plan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.storm.Config;
import org.apache.storm.utils.ObjectReader;
import org.jspecify.annotations.Nullable;

/**
 * Collects one executor's tuples and acks into batches. Adding never blocks; the executor takes no
 * more input while the outbox {@link #isCongested}.
 *
 * <p>A component may emit from any thread, so callers of {@link #add}, {@link #anchor} and {@link
 * #report} hold the {@link #lock}, which also guards the routers and the ledger.
 */
public final class Outbox {
  private final ReentrantLock lock = new ReentrantLock();
  private final Exchange exchange;
  private final ExecutorSpec sender;
  private final ValuesCodec codec;
  private final Shipments shipments;
  private final BackChannel backChannel;
  private final boolean checksSerialization;

  /** Both by receiving task. */
  private final @Nullable Lane[] lanes;

  private final @Nullable AckLane[] ackLanes;
  private final List<Lane> open = new ArrayList<>();
  private final List<AckLane> openAcks = new ArrayList<>();
  private final Set<Lane> congested = new HashSet<>();

  private @Nullable Lane last;
  private volatile boolean isDirty;
  private volatile boolean isHolding;
  private volatile boolean isStale;
  private volatile boolean mayBeCongested;

  public Outbox(
      Exchange exchange,
      ExecutorSpec sender,
      Map<String, Object> conf,
      Shipments shipments,
      BackChannel backChannel) {
    this.exchange = exchange;
    this.sender = sender;
    this.shipments = shipments;
    this.backChannel = backChannel;
    codec = new ValuesCodec(conf);
    checksSerialization =
        ObjectReader.getBoolean(conf.get(Config.TOPOLOGY_TESTING_ALWAYS_TRY_SERIALIZE), false);
    lanes = new Lane[exchange.plan().taskCount() + 1];
    ackLanes = new AckLane[lanes.length];
  }

  public void lock() {
    lock.lock();
  }

  public void unlock() {
    lock.unlock();
  }

  /**
   * Adds a copy of a tuple for {@code task}, to be anchored next. Returns false and adds nothing if
   * the copy is part of a broadcast that was added for a lower task.
   */
  public boolean add(int task, int source, int stream, List<Object> values) {
    Lane lane = lanes[task];
    if (lane == null) {
      lane = openLane(task);
    }
    if (lane.repeatsFor(task)) {
      return false;
    }
    if (checksSerialization) {
      var unused = codec.write(values, false);
    }
    if (lane.isFull()) {
      flush();
    }
    lane.add(source, stream, values);
    if (lane.size() == 1) {
      open.add(lane);
      markDirty();
    }
    last = lane;
    return true;
  }

  /** Puts the copy that was added last into the tree of {@code root}. */
  public void anchor(long root, long edge) {
    requireNonNull(last).anchor(root, edge);
  }

  /** Returns what its receivers together will ack if the last copy is anchored by {@code edge}. */
  public long edgesOfCopies(long edge) {
    return requireNonNull(last).edgesOfCopies(edge);
  }

  /**
   * Tells the spout of {@code root} about an ack, a fail or a timeout reset. A tuple that was
   * restored from state may have a root of Storm's, which names no spout here.
   */
  public void report(AckBatch.Kind kind, long root, long edges) {
    int spoutTask = Ids.spoutTask(root);
    AckLane lane = spoutTask < ackLanes.length ? ackLanes[spoutTask] : null;
    if (lane == null) {
      if (!exchange.plan().tracksTrees(spoutTask)) {
        return;
      }
      lane = new AckLane(exchange, sender, spoutTask);
      ackLanes[spoutTask] = lane;
    }
    if (lane.isFull()) {
      sendAcks();
    }
    if (lane.isEmpty()) {
      openAcks.add(lane);
      markDirty();
    }
    lane.add(kind, root, edges);
  }

  /** Sends the open batches, but for those that may as well grow; see {@link Lane#isDue}. */
  public void flush() {
    if (isEmpty()) {
      return;
    }
    lock.lock();
    try {
      // Acks go first: a tree must end before news of a child that was anchored after its ack.
      sendAcks();
      sendTuples();
      exchange.countFlush();
      isHolding = !open.isEmpty();
      isDirty = false;
      isStale = false;
    } finally {
      lock.unlock();
    }
  }

  /**
   * Sends the batches that were already open at the previous call. A timer calls it, so that what a
   * component has emitted leaves even while the component blocks.
   */
  public void flushIfStale() {
    if (isEmpty() || !isStale) {
      isStale = !isEmpty();
    } else if (lock.tryLock()) {
      try {
        flush();
      } finally {
        lock.unlock();
      }
    }
  }

  /** Whether something was added since the last flush. */
  public boolean isDirty() {
    return isDirty;
  }

  public boolean isEmpty() {
    return !isDirty && !isHolding;
  }

  /**
   * Whether a receiver or the engine is behind. The receiver of a back edge never counts, so no
   * cycle deadlocks.
   */
  public boolean isCongested() {
    if (!mayBeCongested) {
      return false;
    }
    lock.lock();
    try {
      congested.removeIf(lane -> !lane.leadsToFullInbox());
      mayBeCongested = isBehind();
      return mayBeCongested;
    } finally {
      lock.unlock();
    }
  }

  private boolean isBehind() {
    return !congested.isEmpty() || shipments.isFull(exchange.capacity()) || backChannel.isFull();
  }

  private void markDirty() {
    if (!isDirty) {
      isDirty = true;
      // If the caller is one of the component's own threads, an idle executor flushes for it.
      exchange.inboxOf(sender.firstTask()).wakeFromOtherThread();
    }
  }

  private void sendAcks() {
    openAcks.forEach(lane -> lane.send(backChannel));
    openAcks.clear();
  }

  private void sendTuples() {
    boolean hasShipped = false;
    int held = 0;
    for (int i = 0; i < open.size(); i++) {
      Lane lane = open.get(i);
      if (!lane.isDue()) {
        open.set(held++, lane);
        continue;
      }
      int size = lane.size();
      Parcel parcel = lane.seal();
      if (!lane.edge().isBack()) {
        if (lane.deliverWithinWorker(parcel)) {
          shipments.add(parcel, size);
          hasShipped = true;
        }
        if (lane.leadsToFullInbox()) {
          congested.add(lane);
        }
      } else if (parcel.payload().length == 0) {
        exchange.deliver(parcel, parcel.task());
      } else {
        backChannel.send(parcel);
      }
    }
    open.subList(held, open.size()).clear();
    mayBeCongested = isBehind();
    if (hasShipped) {
      shipments.signal();
    }
  }

  private Lane openLane(int task) {
    Plan plan = exchange.plan();
    String bolt = plan.executorOf(task).component();
    Edge edge =
        plan.edges().stream()
            .filter(each -> each.from().equals(sender.component()) && each.to().equals(bolt))
            .findFirst()
            .orElseThrow();
    List<Integer> receivers = edge.isBroadcast() ? plan.component(bolt).tasks() : List.of(task);
    Lane lane = new Lane(exchange, sender, edge, receivers, codec);
    receivers.forEach(receiver -> lanes[receiver] = lane);
    return lane;
  }
}
