package dev.landfall.internal.embedding;

import dev.landfall.internal.plan.Component;
import dev.landfall.internal.plan.Confs;
import dev.landfall.internal.plan.Plan;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import org.apache.storm.Config;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.SpoutSpec;
import org.apache.storm.utils.ObjectReader;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Native input on its way into Storm code. The engine numbers each record, and keeps it in its own
 * state from {@link #offer} until {@link #settle} names it. One thread at a time acts for the
 * engine.
 */
public final class NativeInput {
  static final String REPLAYS = "landfall.input.replays";
  static final String END_WAIT = "landfall.input.end.wait.secs";

  private static final Logger LOG = LoggerFactory.getLogger(NativeInput.class);
  private static final int MAX_QUEUED = 1024;
  private static final int MAX_UNACKED = 1_000_000;
  private static final long MIN_END_WAIT_MILLIS = 100;
  private static final long STALL_NANOS = TimeUnit.SECONDS.toNanos(5);
  private static final long POLL_NANOS = 200_000;

  /** One record, which is also its message id. */
  record Input(long number, List<Object> values, int failures) {}

  private final Map<String, BlockingQueue<Input>> queues = new ConcurrentHashMap<>();
  private final Queue<Long> acked = new ConcurrentLinkedQueue<>();
  private final AtomicLong unacked = new AtomicLong();

  /** Inputs that wait for their first emit, or for a replay. */
  private final AtomicLong unsent = new AtomicLong();

  private final AtomicBoolean isRestored = new AtomicBoolean();
  private final String name;
  private final long endWaitNanos;
  private final boolean hasOwnLimit;
  private volatile long lastSentNanos = System.nanoTime();

  NativeInput(Plan plan) {
    Map<String, Object> conf = plan.submission().conf();
    name = plan.submission().name();
    int endWait =
        ObjectReader.getInt(
            conf.getOrDefault(END_WAIT, conf.get(Config.TOPOLOGY_MESSAGE_TIMEOUT_SECS)));
    endWaitNanos = TimeUnit.MILLISECONDS.toNanos(Math.max(MIN_END_WAIT_MILLIS, 1000L * endWait));
    hasOwnLimit =
        plan.submission().userTopology().get_spouts().values().stream()
            .anyMatch(
                spout ->
                    ObjectReader.getInt(
                            Confs.ofComponent(conf, spout.get_common())
                                .get(Config.TOPOLOGY_MAX_SPOUT_PENDING),
                            0)
                        > 0);
  }

  public static boolean isInputSpout(Plan plan, Component component) {
    SpoutSpec spout = plan.submission().userTopology().get_spouts().get(component.id());
    return spout != null && StormCommon.componentConf(spout).containsKey(InputSpout.MARK);
  }

  /** Whether it is a spout that the engine does not feed, and that so has no end. */
  public static boolean isOwnSpout(Plan plan, Component component) {
    return component.isSpout() && !isInputSpout(plan, component);
  }

  /** Returns true once: to the caller that is to offer what the engine's state holds. */
  public boolean claimRestore() {
    return !isRestored.getAndSet(true);
  }

  /** Queues a record, and never blocks. */
  public void offer(String inputSpout, long number, List<Object> values) {
    if (unacked.incrementAndGet() > MAX_UNACKED && !hasOwnLimit) {
      throw new IllegalStateException(
          "\"%s\" has not acked %,d of its inputs. Ack each input, or run it without acks; if it has to hold so many, set %s above that."
              .formatted(name, MAX_UNACKED, Config.TOPOLOGY_MAX_SPOUT_PENDING));
    }
    if (unsent.incrementAndGet() > MAX_UNACKED) {
      throw stalled();
    }
    queue(inputSpout).add(new Input(number, values, 0));
  }

  /**
   * Holds up the engine while the input spout is behind. {@code emitOutput} carries output
   * meanwhile.
   *
   * <p>An input spout that has reached max spout pending may be waiting for a checkpoint, whose
   * barrier is queued behind the input. After a few seconds without an emit, the call therefore
   * returns although there is no room.
   */
  public void awaitRoom(String inputSpout, Runnable emitOutput) throws InterruptedException {
    while (queue(inputSpout).size() >= MAX_QUEUED) {
      emitOutput.run();
      TimeUnit.NANOSECONDS.sleep(POLL_NANOS);
      if (hasOwnLimit && System.nanoTime() - lastSentNanos > STALL_NANOS) {
        return;
      }
    }
  }

  /** Passes {@code forget} the number of each record that has been acked since the last call. */
  public void settle(LongConsumer forget) {
    for (Long number = acked.poll(); number != null; number = acked.poll()) {
      forget.accept(number);
    }
  }

  /**
   * Waits, once the input has ended, until all of it is acked. A bolt may hold some for good, in a
   * window that will never fill, so the wait also ends when nothing has happened for a while.
   */
  void awaitEnd(BooleanSupplier isIdle, Runnable emitOutput) throws InterruptedException {
    long lastChange = System.nanoTime();
    long lastUnacked = -1;
    while (true) {
      long left = unacked.get();
      long waiting = unsent.get();
      boolean isCaughtUp = isIdle.getAsBoolean();
      emitOutput.run();
      long now = System.nanoTime();
      long quietNanos = Math.min(now - lastChange, now - lastSentNanos);
      if (!isCaughtUp || left != lastUnacked) {
        lastChange = now;
        lastUnacked = left;
      } else if (waiting > 0) {
        if (quietNanos > Math.max(endWaitNanos, STALL_NANOS)) {
          throw stalled();
        }
      } else if (left == 0) {
        return;
      } else if (quietNanos > endWaitNanos) {
        LOG.warn(
            "The input of \"{}\" has ended, but it still holds {} records that it has not acked. If it needs more time, raise {}.",
            name,
            left,
            END_WAIT);
        return;
      }
      TimeUnit.NANOSECONDS.sleep(POLL_NANOS);
    }
  }

  private IllegalStateException stalled() {
    return new IllegalStateException(
        "\"%s\" acks too little to take its %,d waiting inputs. Raise %s above what its bolts hold, and what comes between two checkpoints."
            .formatted(name, unsent.get(), Config.TOPOLOGY_MAX_SPOUT_PENDING));
  }

  BlockingQueue<Input> queue(String inputSpout) {
    return queues.computeIfAbsent(inputSpout, unused -> new LinkedBlockingQueue<>());
  }

  void sent() {
    lastSentNanos = System.nanoTime();
    unsent.decrementAndGet();
  }

  void willReplay() {
    unsent.incrementAndGet();
  }

  void acked(Input input) {
    acked.add(input.number());
    unacked.decrementAndGet();
  }
}
