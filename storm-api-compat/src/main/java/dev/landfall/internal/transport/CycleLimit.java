package dev.landfall.internal.transport;

import dev.landfall.internal.plan.Edge;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;
import org.apache.storm.utils.ObjectReader;
import org.jspecify.annotations.Nullable;

/**
 * How much may wait behind the edge that closes a cycle. Nothing holds its senders back, so too
 * much fails the run. Thread safe.
 */
final class CycleLimit {
  private static final String KEY = "landfall.cycle.max.waiting";
  private static final int DEFAULT_TUPLES = 1_000_000;

  /**
   * The heap may be shared with other jobs, so its being full says nothing about this cycle alone.
   */
  private static final double FULL_HEAP = 0.7;

  private static final double OWN_SHARE_OF_HEAP = 0.25;

  /** How far the size of each batch's tuples moves the estimate for all that wait. */
  private static final double WEIGHT_OF_SAMPLE = 0.1;

  private final int maxTuples;
  private final int queueSize;
  private final DoubleSupplier heapInUse;
  private final long heapBytes;
  private final Map<Integer, Backlog> backlogs = new ConcurrentHashMap<>();

  /**
   * Storm would hold {@code queueSize} tuples too, so only a longer backlog is measured in bytes.
   */
  CycleLimit(Map<String, Object> conf, int queueSize) {
    this(conf, queueSize, Runtime.getRuntime().maxMemory(), CycleLimit::heapInUse);
  }

  CycleLimit(Map<String, Object> conf, int queueSize, long heapBytes, DoubleSupplier heapInUse) {
    maxTuples = ObjectReader.getInt(conf.get(KEY), DEFAULT_TUPLES);
    this.queueSize = queueSize;
    this.heapBytes = heapBytes;
    this.heapInUse = heapInUse;
  }

  /**
   * Returns the error, if too much waits now that {@code latest} has come for {@code task}.
   *
   * @param inbox counts what waits for {@code executor}, now and whenever it is asked later
   */
  Optional<IllegalStateException> check(
      int executor, LongSupplier inbox, TupleBatch latest, int task, Edge edge) {
    long waiting = inbox.getAsLong();
    if (waiting > maxTuples) {
      return error("More than %,d tuples".formatted(maxTuples), task, edge, "raise " + KEY);
    }
    if (waiting > queueSize) {
      backlogs.computeIfAbsent(executor, id -> new Backlog(inbox)).weigh(latest);
      double allBytes = backlogs.values().stream().mapToDouble(Backlog::bytes).sum();
      if (allBytes > OWN_SHARE_OF_HEAP * (double) heapBytes
          && heapInUse.getAsDouble() > FULL_HEAP) {
        return error(
            "The heap is nearly full, and %,d tuples".formatted(waiting),
            task,
            edge,
            "give the JVM more memory");
      }
    }
    return Optional.empty();
  }

  private static double heapInUse() {
    Runtime jvm = Runtime.getRuntime();
    return (double) (jvm.totalMemory() - jvm.freeMemory()) / jvm.maxMemory();
  }

  private static Optional<IllegalStateException> error(
      String howMany, int task, Edge edge, String remedy) {
    return Optional.of(
        new IllegalStateException(
            "%s wait for task %d of \"%s\", behind the edge from \"%s\" that closes a cycle. Emit fewer into the cycle, set topology.max.spout.pending, or %s."
                .formatted(howMany, task, edge.to(), edge.from(), remedy)));
  }

  /** What waits for one executor. */
  private static final class Backlog {
    private final LongSupplier waiting;
    private @Nullable TupleBatch previous;
    private volatile double bytesPerTuple;

    Backlog(LongSupplier waiting) {
      this.waiting = waiting;
    }

    synchronized void weigh(TupleBatch latest) {
      if (previous != null) {
        double sample = (double) latest.estimateBytesPerTuple(previous);
        double mean = bytesPerTuple;
        bytesPerTuple = mean == 0 ? sample : mean + WEIGHT_OF_SAMPLE * (sample - mean);
      }
      previous = latest;
    }

    double bytes() {
      return bytesPerTuple * (double) waiting.getAsLong();
    }
  }
}
