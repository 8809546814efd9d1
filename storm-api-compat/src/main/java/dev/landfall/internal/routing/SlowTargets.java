package dev.landfall.internal.routing;

import java.time.Duration;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;

/**
 * Tells which targets of a shuffle are to be passed over for now: those whose queue is well above
 * the shortest, and has been so for a while. A burst or a pause thus leaves the shares even. The
 * target with the shortest queue is never among them, nor is one whose load is unknown.
 */
final class SlowTargets {
  static final long PERIOD_NANOS = Duration.ofMillis(100).toNanos();

  /** Storm's margin, as a part of a full queue. */
  private static final double MARGIN = 0.05;

  /**
   * The strikes at which a target is skipped. Each look adds one if the target is behind, and else
   * takes one off.
   */
  private static final int STRIKES_TO_SKIP = 10;

  private final List<Integer> targets;
  private final IntFunction<Load> loadOfTask;
  private final LongSupplier nanos;
  private final int[] strikes;
  private final boolean[] isLagging;
  private long lastLook;

  SlowTargets(List<Integer> targets, IntFunction<Load> loadOfTask, LongSupplier nanos) {
    this.targets = targets;
    this.loadOfTask = loadOfTask;
    this.nanos = nanos;
    strikes = new int[targets.size()];
    isLagging = new boolean[targets.size()];
    lastLook = nanos.getAsLong();
  }

  boolean includes(int index) {
    return isLagging[index];
  }

  /** Reads the loads again, unless that was done within the period. */
  void look() {
    long now = nanos.getAsLong();
    if (now - lastLook < PERIOD_NANOS) {
      return;
    }
    lastLook = now;
    List<Load> loads = targets.stream().map(loadOfTask::apply).toList();
    double shortest = loads.stream().mapToDouble(Load::atMost).min().orElseThrow();
    for (int i = 0; i < strikes.length; i++) {
      boolean isBehind = loads.get(i).atLeast() > shortest + MARGIN;
      strikes[i] =
          isBehind ? Math.min(2 * STRIKES_TO_SKIP, strikes[i] + 1) : Math.max(0, strikes[i] - 1);
      isLagging[i] = isBehind && strikes[i] >= STRIKES_TO_SKIP;
    }
  }
}
