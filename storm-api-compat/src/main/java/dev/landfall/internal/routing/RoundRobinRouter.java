package dev.landfall.internal.routing;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Goes round one random order of the targets, so that senders do not all start at one task. */
final class RoundRobinRouter implements Router.ToOneTask {
  /** Reading the clock for each tuple would cost more than routing it. */
  private static final int TUPLES_PER_LOOK = 32;

  private final List<Integer> order;
  private final LongSupplier nanos;
  private @Nullable SlowTargets slowTargets;
  private int next;
  private int untilLook;

  RoundRobinRouter(List<Integer> targets, Random random, LongSupplier nanos) {
    this.nanos = nanos;
    order = new ArrayList<>(targets);
    Collections.shuffle(order, random);
  }

  @Override
  public void followLoad(IntFunction<Load> loadOfTask) {
    slowTargets = new SlowTargets(order, loadOfTask, nanos);
  }

  @Override
  public int choose(List<Object> values) {
    if (slowTargets != null) {
      if (--untilLook < 0) {
        untilLook = TUPLES_PER_LOOK;
        slowTargets.look();
      }
      while (slowTargets.includes(next)) {
        advance();
      }
    }
    int chosen = order.get(next);
    advance();
    return chosen;
  }

  private void advance() {
    if (++next == order.size()) {
      next = 0;
    }
  }
}
