package dev.landfall.internal.routing;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Goes round one random order of the targets, so that senders do not all start at one task. */
final class Rotation implements Router {
  private final List<Integer> order;
  private int next;

  Rotation(List<Integer> targets, Random random) {
    order = new ArrayList<>(targets);
    Collections.shuffle(order, random);
  }

  @Override
  public void choose(int sender, List<Object> values, List<Integer> chosen) {
    chosen.add(order.get(next));
    if (++next == order.size()) {
      next = 0;
    }
  }
}
