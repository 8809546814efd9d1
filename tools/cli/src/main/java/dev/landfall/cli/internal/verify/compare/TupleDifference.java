package dev.landfall.cli.internal.verify.compare;

import dev.landfall.cli.internal.verify.trial.Delivery;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The first tuple of a channel in which two runs differ, as each run has it. */
public record TupleDifference(Kind kind, @Nullable Delivery expected, @Nullable Delivery found) {
  public enum Kind {
    /** The same values, between other tasks. */
    MISROUTED,
    CHANGED,
    MISSING,
    EXTRA,
    REORDERED
  }

  static Optional<TupleDifference> between(
      List<Delivery> expected, List<Delivery> found, Precision precision) {
    List<Delivery> missing = without(expected, found, precision);
    List<Delivery> extra = without(found, expected, precision);
    if (missing.isEmpty()) {
      return extra.isEmpty()
          ? inOrder(expected, found, precision)
          : Optional.of(new TupleDifference(Kind.EXTRA, null, extra.get(0)));
    }
    Delivery first = missing.get(0);
    if (extra.isEmpty()) {
      return Optional.of(new TupleDifference(Kind.MISSING, first, null));
    }
    return Optional.of(
        extra.stream()
            .filter(each -> each.values().equals(first.values()))
            .findFirst()
            .map(elsewhere -> new TupleDifference(Kind.MISROUTED, first, elsewhere))
            .orElse(new TupleDifference(Kind.CHANGED, first, extra.get(0))));
  }

  /**
   * Returns the tuples of {@code all} that have no counterpart in {@code others}, where each counts
   * once.
   */
  private static List<Delivery> without(
      List<Delivery> all, List<Delivery> others, Precision precision) {
    Map<List<Object>, Integer> counts = new HashMap<>();
    others.forEach(
        each -> counts.merge(List.of(precision.route(each), each.values()), 1, Integer::sum));
    List<Delivery> left = new ArrayList<>();
    for (Delivery each : all) {
      if (counts.merge(List.of(precision.route(each), each.values()), -1, Integer::sum) < 0) {
        left.add(each);
      }
    }
    return left;
  }

  /** Compares the order of two runs that have the same tuples on each route. */
  private static Optional<TupleDifference> inOrder(
      List<Delivery> expected, List<Delivery> found, Precision precision) {
    if (precision != Precision.IN_ORDER) {
      return Optional.empty();
    }
    Map<List<Integer>, Queue<Delivery>> routes = new HashMap<>();
    found.forEach(
        each ->
            routes.computeIfAbsent(precision.route(each), route -> new ArrayDeque<>()).add(each));
    for (Delivery each : expected) {
      Delivery counterpart =
          routes.getOrDefault(precision.route(each), new ArrayDeque<>()).remove();
      if (!counterpart.values().equals(each.values())) {
        return Optional.of(new TupleDifference(Kind.REORDERED, each, counterpart));
      }
    }
    return Optional.empty();
  }
}
