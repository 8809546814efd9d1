package dev.landfall.internal.executor;

import dev.landfall.internal.acking.Ids;
import dev.landfall.internal.acking.Ledger;
import dev.landfall.internal.acking.Tree;
import dev.landfall.internal.metrics.Counts;
import dev.landfall.internal.plan.Confs;
import dev.landfall.internal.transport.AckBatch;
import dev.landfall.internal.transport.Inbox;
import dev.landfall.internal.transport.Message;
import dev.landfall.internal.transport.Outbox;
import dev.landfall.internal.worker.Worker;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.apache.storm.Config;
import org.apache.storm.policy.IWaitStrategy;
import org.apache.storm.policy.WaitStrategyProgressive;
import org.apache.storm.spout.ISpout;
import org.apache.storm.utils.ConfigUtils;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.ReflectionUtils;
import org.apache.storm.utils.Time;
import org.jspecify.annotations.Nullable;

/** Calls {@code nextTuple}, {@code ack} and {@code fail}, and keeps the ledger. */
final class SpoutLoop extends ExecutorLoop<ISpout> {
  /** Few enough that their trees stay in the cache until the spout is told. */
  private static final int ACKS_AT_ONCE = 128;

  /** Guarded by the outbox's lock, as is {@link #emits}. */
  private final Ledger ledger = new Ledger();

  private long emits;

  private final Executor executor;
  private final ExecutorContext context;
  private final Inbox inbox;
  private final Outbox outbox;
  private final BooleanSupplier sampler;
  private final int maxPending;
  private final long idleNanos;
  private final @Nullable IWaitStrategy ownWaitStrategy;
  private final SpoutCollector[] collectors;

  /**
   * The sender on a feedback edge never waits, or a cycle could deadlock. The spouts pause instead
   * while one of these is full.
   */
  private final List<Inbox> behindFeedbackEdges;

  /** Timeouts that the spout has yet to be told. Like {@link #acks}, they outlast an exception. */
  private final Queue<Tree> expired = new ArrayDeque<>();

  /** Acks and fails that it has yet to be told. As on Storm, their trees count as pending. */
  private final Queue<Tree> settled = new ArrayDeque<>(ACKS_AT_ONCE);

  private @Nullable AckBatch acks;
  private int nextAck;

  @SuppressWarnings("UnusedVariable") // See Ledger.prefetch.
  private long prefetched;

  private int idleCount;
  private boolean hadNothing;
  private long sleepEnd;
  private volatile boolean isActive;

  SpoutLoop(Executor executor, Worker worker) {
    super(executor, worker, ISpout.class);
    this.executor = executor;
    context = executor.context();
    inbox = executor.inbox();
    outbox = outbox();
    Map<String, Object> conf = conf();
    sampler = ConfigUtils.mkStatsSampler(conf);
    collectors = new SpoutCollector[executor.spec().tasks().size()];
    behindFeedbackEdges =
        context
            .plan()
            .behindFeedbackEdges(context.plan().component(executor.spec().component()))
            .stream()
            .flatMap(bolt -> bolt.executors().stream())
            .map(spec -> context.inboxes().inboxOf(spec.firstTask()))
            .toList();
    maxPending =
        ObjectReader.getInt(conf.get(Config.TOPOLOGY_MAX_SPOUT_PENDING), 0)
            * executor.spec().tasks().size();
    idleNanos =
        TimeUnit.MILLISECONDS.toNanos(
            ObjectReader.getLong(
                conf.get(Config.TOPOLOGY_SPOUT_WAIT_PROGRESSIVE_LEVEL3_SLEEP_MILLIS)));
    // Storm's default strategy sleeps. Waiting on the inbox as long lets an ack cut that short.
    String strategy = ObjectReader.getString(conf.get(Config.TOPOLOGY_SPOUT_WAIT_STRATEGY));
    ownWaitStrategy =
        strategy.equals(WaitStrategyProgressive.class.getName())
            ? null
            : ReflectionUtils.newInstance(strategy);
    if (ownWaitStrategy != null) {
      ownWaitStrategy.prepare(conf, IWaitStrategy.WaitSituation.SPOUT_WAIT);
    }
  }

  @Override
  int pendingCount() {
    return ledger.size() + settled.size();
  }

  @Override
  boolean isActiveSpout() {
    return isActive && !hasDurableState();
  }

  /** The caller holds the outbox's lock. */
  void countEmit() {
    emits++;
  }

  /**
   * Starts to track a tree, given the XOR of its first edges. The caller holds the outbox's lock.
   */
  void track(long root, Object messageId, Counts counts, long edges) {
    long sampledAt = sampler.getAsBoolean() ? Time.currentTimeMillis() : 0;
    ledger.open(new Tree(root, messageId, counts, sampledAt), edges);
  }

  @Override
  void open(Task<ISpout> task) {
    SpoutCollector collector = new SpoutCollector(this, task, context);
    collectors[task.id - executor.spec().firstTask()] = collector;
    task.component.open(conf(), task.context, collector.forSpout());
    if (isActive) {
      task.component.activate();
    }
  }

  /**
   * As after the restart of a Storm worker, a new copy gets no ack or fail for the old copy's
   * trees.
   */
  @Override
  void abandon(Task<ISpout> task) {
    Predicate<Tree> isItsOwn = tree -> Ids.spoutTask(tree.root()) == task.id;
    expired.removeIf(isItsOwn);
    settled.removeIf(isItsOwn);
    outbox.lock();
    try {
      var unused = ledger.removeIf(isItsOwn);
    } finally {
      outbox.unlock();
    }
  }

  @Override
  boolean wantsTicks() {
    return ObjectReader.getBoolean(conf().get(Config.TOPOLOGY_ENABLE_MESSAGE_TIMEOUTS), true)
        && !conf().containsKey(Confs.NO_TIMEOUTS);
  }

  @Override
  void tick(int seconds) {
    outbox.lock();
    try {
      expired.addAll(ledger.expire());
    } finally {
      outbox.unlock();
    }
  }

  @Override
  void failPendingTrees() {
    outbox.lock();
    try {
      expired.addAll(ledger.removeIf(tree -> true));
    } finally {
      outbox.unlock();
    }
  }

  @Override
  long work() throws InterruptedException {
    takeMessages();
    followActivation();
    if (!isActive) {
      return pause(LONG_WAIT_NANOS);
    }
    if (maxPending > 0 && ledger.size() >= maxPending) {
      return holdBack(LONG_WAIT_NANOS);
    }
    return outbox.isCongested() || isCycleFull() ? holdBack(CONGESTION_WAIT_NANOS) : nextTuple();
  }

  @Override
  void close(ISpout spout) {
    spout.close();
  }

  private boolean isCycleFull() {
    for (int i = 0; i < behindFeedbackEdges.size(); i++) {
      if (behindFeedbackEdges.get(i).isFull()) {
        return true;
      }
    }
    return false;
  }

  /** Takes only what is there now: a spout that replays inside fail could go on for ever. */
  private void takeMessages() {
    notifySpout();
    for (int left = inbox.size(); left > 0 && !executor.isStopping(); left--) {
      Message message = inbox.poll();
      try {
        if (message instanceof AckBatch batch) {
          acks = batch;
          nextAck = 0;
        } else if (message instanceof Message.Action action) {
          action.work().run();
        }
        notifySpout();
      } finally {
        inbox.doneWithOther();
      }
    }
  }

  private void notifySpout() {
    tell(expired);
    tell(settled);
    while (acks != null && nextAck < acks.size()) {
      settle(acks);
      tell(settled);
    }
    acks = null;
  }

  /** In one tight loop the trees' cache misses overlap, and they share the cost of the lock. */
  private void settle(AckBatch batch) {
    int end = Math.min(batch.size(), nextAck + ACKS_AT_ONCE);
    outbox.lock();
    try {
      long sum = 0;
      for (int entry = nextAck; entry < end; entry++) {
        sum += ledger.prefetch(batch.root(entry));
      }
      prefetched = sum;
      while (nextAck < end) {
        Tree tree = apply(batch, nextAck++);
        if (tree != null) {
          settled.add(tree);
        }
      }
    } finally {
      outbox.unlock();
    }
  }

  private void tell(Queue<Tree> ended) {
    for (Tree tree = ended.poll(); tree != null; tree = ended.poll()) {
      if (tree.isComplete()) {
        collectorOf(tree).acked(tree);
      } else {
        collectorOf(tree).failed(tree);
      }
    }
  }

  private @Nullable Tree apply(AckBatch acks, int entry) {
    long root = acks.root(entry);
    return switch (acks.kind(entry)) {
      case ACK -> ledger.ack(root, acks.edges(entry));
      case FAIL -> ledger.fail(root);
      case RESET_TIMEOUT -> {
        ledger.resetTimeout(root);
        yield null;
      }
    };
  }

  private void followActivation() {
    // Storm's checkpoint spout goes on, so that a deactivated topology's last inputs become
    // durable.
    boolean wanted = context.state().isActive() || hasDurableState();
    if (wanted != isActive) {
      for (int id : executor.spec().tasks()) {
        if (wanted) {
          enter(id).component.activate();
        } else {
          enter(id).component.deactivate();
        }
      }
      isActive = wanted;
    }
  }

  private long nextTuple() throws InterruptedException {
    long before = emits;

    for (int i = 0; i < collectors.length; i++) {
      Task<ISpout> task = enterAt(i);
      task.component.nextTuple();
      task.hasWorked = true;
    }
    if (emits == before && hadNothing) {
      executor.times().wasIdle();
    }
    boolean wasSleeping = hadNothing;
    hadNothing = emits == before;
    if (emits != before) {
      idleCount = 0;
    } else if (ownWaitStrategy == null) {
      return pause(restOfSleep(wasSleeping));
    } else {
      outbox.flush();
      executor.countPause();
      executor.times().enter(ExecutorTimes.Phase.IDLE);
      idleCount = ownWaitStrategy.idle(idleCount);
    }
    return NO_WAIT;
  }

  /** An ack may bring an extra call, but never puts off the one that Storm would make next. */
  private long restOfSleep(boolean wasSleeping) {
    long now = context.services().nanoTime();
    if (!wasSleeping || sleepEnd - now <= 0) {
      sleepEnd = now + idleNanos;
    }
    return sleepEnd - now;
  }

  private SpoutCollector collectorOf(Tree tree) {
    return collectors[enter(Ids.spoutTask(tree.root())).id - executor.spec().firstTask()];
  }
}
