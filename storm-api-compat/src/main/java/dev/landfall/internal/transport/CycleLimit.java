package dev.landfall.internal.transport;

import dev.landfall.internal.plan.Edge;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.DoubleSupplier;
import org.apache.storm.utils.ObjectReader;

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

  private final int maxTuples;
  private final int queueSize;
  private final DoubleSupplier heapInUse;
  private final long heapBytes;
  private final Set<Inbox> overfull = ConcurrentHashMap.newKeySet();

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

  /** Returns the error, if too much waits in {@code inbox} now that more comes for {@code task}. */
  Optional<IllegalStateException> check(Inbox inbox, int task, Edge edge) {
    long waiting = inbox.arrivals();
    if (waiting > maxTuples) {
      return error("More than %,d tuples".formatted(maxTuples), task, edge, "raise " + KEY);
    }
    if (waiting > queueSize) {
      overfull.add(inbox);
      double allBytes = overfull.stream().mapToDouble(Inbox::bytes).sum();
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
}
