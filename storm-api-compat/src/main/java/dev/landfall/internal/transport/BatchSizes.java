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
        long bytes = weigh(tuples, objects, estimate);
        spentUntil = now - (objects - sizes.count()) * nanosPerObject;
        sizes.clear();
        return bytes;
      }
    }
    return estimate.bytesPerTuple * tuples.size();
  }

  /** Weighs about that many objects, from all over the batch. */
  private long weigh(List<List<Object>> all, long objects, Estimate estimate) {
    Object earlier = estimate.earlier.get();
    estimate.earlier = new WeakReference<>(all.get(all.size() - 1));
    if (earlier != null) {
      var unused = sizes.add(earlier);
      return extrapolate(all, objects, estimate);
    }
    // One tuple alone does not show what all of them share, so it stands for no other.
    long first = sizes.add(all.get(0));
    return first
        + (all.size() == 1 ? 0 : extrapolate(all.subList(1, all.size()), objects, estimate));
  }

  private long extrapolate(List<List<Object>> tuples, long objects, Estimate estimate) {
    int step =
        (int) Math.min(tuples.size(), 1 + tuples.size() * estimate.objectsPerTuple / objects);
    int before = sizes.count();
    long bytes = 0;
    int samples = 0;
    for (int i = Math.floorMod(turn++, step);
        i < tuples.size() && sizes.count() - before < 2 * objects;
        i += step) {
      bytes += sizes.add(tuples.get(i));
      samples++;
    }
    estimate.bytesPerTuple = bytes / samples;
    estimate.objectsPerTuple = Math.max(1, (sizes.count() - before) / samples);
    return estimate.bytesPerTuple * tuples.size();
  }
}
