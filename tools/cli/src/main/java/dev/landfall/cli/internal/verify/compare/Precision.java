package dev.landfall.cli.internal.verify.compare;

import dev.landfall.cli.internal.verify.trial.Delivery;
import java.util.List;

/** How closely a channel is compared, from the loosest to the closest. Values always count. */
public enum Precision {
  /** The same tuples, at any task. */
  TOTALS,
  /** The same tuples at each task, from any sender and in any order. */
  BY_TASK,
  /** The same tuples between each two tasks, in the same order. */
  IN_ORDER;

  /** What, besides its values, a tuple must have in common with its counterpart. */
  List<Integer> route(Delivery delivery) {
    return switch (this) {
      case TOTALS -> List.of();
      case BY_TASK -> List.of(delivery.toTask());
      case IN_ORDER -> List.of(delivery.fromTask(), delivery.toTask());
    };
  }
}
