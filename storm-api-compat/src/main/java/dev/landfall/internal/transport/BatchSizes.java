package dev.landfall.internal.transport;

import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Estimates the heap that one executor's batches hold by reference. It weighs as many of their
 * tuples as it can in a small share of the time, so a slow flow is weighed whole and a fast one by
 * samples. Not thread safe.
 */
final class BatchSizes {
  /** An object takes some tens of nanoseconds to weigh. */
  private static final long NANOS_PER_OBJECT = 20_000;

  /** In a JVM with more executors than this, each gets a smaller share. */
  private static final int USUAL_EXECUTORS = 10;

  /** What it may weigh before any time has passed. */
  private static final int FIRST_OBJECTS = 100;

  /** What the last samples of one edge have shown. */
  private static final class Estimate {
    long bytesPerTuple;
    long objectsPerTuple = 1;

    /** What the next tuples share with this one takes no more heap. */
    WeakReference<@Nullable Object> earlier = new WeakReference<>(null);
  }

  private final HeapSizes sizes = new HeapSizes();
  private final Map<Integer, Estimate> byEdge = new HashMap<>();
  private final LongSupplier nanos;
  private final long nanosPerObject;

  /** The time up to which the weighing so far has used its share. */
  private long spentUntil;

  private int turn;

  BatchSizes(LongSupplier nanos, int executorsInJvm) {
    this.nanos = nanos;
    nanosPerObject = NANOS_PER_OBJECT * Math.max(1, executorsInJvm / USUAL_EXECUTORS);
    spentUntil = nanos.getAsLong() - nanosPerObject * FIRST_OBJECTS;
  }

  /**
   * Returns about how many bytes a batch's tuples take. Unless the batch {@code willWait} behind
   * others, the edge's earlier tuples stand for them.
   */
  long of(int edge, List<List<Object>> tuples, boolean willWait) {
    Estimate estimate = byEdge.computeIfAbsent(edge, unused -> new Estimate());
    if (willWait && !tuples.isEmpty()) {
      long now = nanos.getAsLong();
      long objects = Math.min(HeapSizes.MAX_OBJECTS, (now - spentUntil) / nanosPerObject);
      if (objects > 0) {
        spentUntil = now - (objects - weigh(tuples, objects, estimate)) * nanosPerObject;
      }
    }
    return estimate.bytesPerTuple * tuples.size();
  }

  /** Weighs about that many objects, from all over the batch, and returns how many it were. */
  private long weigh(List<List<Object>> tuples, long objects, Estimate estimate) {
    int step =
        (int) Math.min(tuples.size(), 1 + tuples.size() * estimate.objectsPerTuple / objects);
    var unused = sizes.add(estimate.earlier.get());
    int shared = sizes.count();
    long bytes = 0;
    int samples = 0;
    Object sample = null;
    for (int i = Math.floorMod(turn++, step);
        i < tuples.size() && (samples == 0 || sizes.count() - shared < 2 * objects);
        i += step) {
      sample = tuples.get(i);
      bytes += sizes.add(sample);
      samples++;
    }
    int weighed = sizes.count();
    sizes.clear();
    estimate.bytesPerTuple = bytes / samples;
    estimate.objectsPerTuple = Math.max(1, (weighed - shared) / samples);
    estimate.earlier = new WeakReference<>(sample);
    return weighed;
  }
}
