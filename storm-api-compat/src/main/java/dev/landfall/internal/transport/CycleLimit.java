package dev.landfall.internal.transport;

import dev.landfall.internal.plan.Edge;
import java.util.Map;
import java.util.Optional;
import org.apache.storm.utils.ObjectReader;

/**
 * How much may wait behind the edge that closes a cycle. Nothing holds its senders back, so too
 * much fails the run. Thread safe.
 */
final class CycleLimit {
  private static final String KEY = "landfall.cycle.max.waiting";
  private static final int DEFAULT_TUPLES = 1_000_000;

  private final int maxTuples;
  private volatile long nextWeighing;

  /** Up to {@code queueSize} tuples Storm would hold too, so those are never weighed. */
  CycleLimit(Map<String, Object> conf, int queueSize) {
    maxTuples = ObjectReader.getInt(conf.get(KEY), DEFAULT_TUPLES);
    nextWeighing = queueSize;
  }

  /** Returns the error, if {@code waiting} tuples are too much. */
  Optional<IllegalStateException> check(long waiting, int task, Edge edge) {
    if (waiting > maxTuples) {
      return error("More than %,d tuples".formatted(maxTuples), task, edge, "raise " + KEY);
    }
    if (waiting > nextWeighing && heapInUse() > 0.8 && isHeapFullOfLiveObjects(waiting)) {
      return error(
          "The heap is nearly full, and %,d tuples".formatted(waiting),
          task,
          edge,
          "give the JVM more memory");
    }
    return Optional.empty();
  }

  /**
   * Values that pass by reference have no known size, so only a collection can tell. It takes a
   * tenth more tuples to cause another, which keeps them few.
   */
  private synchronized boolean isHeapFullOfLiveObjects(long waiting) {
    if (waiting <= nextWeighing) {
      return false;
    }
    System.gc();
    boolean isFull = heapInUse() > 0.7;
    if (!isFull) {
      nextWeighing = waiting + waiting / 10;
    }
    return isFull;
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
}
