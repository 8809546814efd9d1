package dev.landfall.conformance.internal.random;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Makes a failing topology smaller, one step at a time, for as long as it still fails. */
public final class Shrinker {
  private Shrinker() {}

  /** Returns the smallest failing blueprint that is found while there is time. */
  public static Blueprint shrink(
      Blueprint failing, Predicate<Blueprint> fails, BooleanSupplier thereIsTime) {
    Blueprint smallest = failing;
    Iterator<Blueprint> candidates = simpler(smallest).iterator();
    while (candidates.hasNext() && thereIsTime.getAsBoolean()) {
      Blueprint candidate = candidates.next();
      if (fails.test(candidate)) {
        smallest = candidate;
        candidates = simpler(smallest).iterator();
      }
    }
    return smallest;
  }

  /** Returns the blueprints that are one step simpler, the largest steps first. */
  private static List<Blueprint> simpler(Blueprint from) {
    List<Blueprint> found = new ArrayList<>();
    for (Blueprint.Component gone : from.components()) {
      found.add(
          withParts(
              from,
              without(from.components(), gone),
              from.edges().stream()
                  .filter(
                      edge -> !edge.source().equals(gone.id()) && !edge.target().equals(gone.id()))
                  .toList()));
    }
    from.edges()
        .forEach(
            gone -> found.add(withParts(from, from.components(), without(from.edges(), gone))));
    found.add(withNumbers(from, 1, from.ackers(), from.roots(), from.hops()));
    found.add(withNumbers(from, from.workers(), 1, from.roots(), from.hops()));
    found.add(withNumbers(from, from.workers(), from.ackers(), from.roots() / 2, from.hops()));
    found.add(withNumbers(from, from.workers(), from.ackers(), from.roots(), from.hops() / 2));
    for (Blueprint.Component old : from.components()) {
      int tasks = Math.max(1, old.tasks() - 1);
      Stream.of(
              new Blueprint.Component(
                  old.id(), old.kind(), Math.min(old.executors(), tasks), tasks, old.failEvery()),
              new Blueprint.Component(old.id(), old.kind(), 1, old.tasks(), old.failEvery()),
              new Blueprint.Component(old.id(), old.kind(), old.executors(), old.tasks(), 0),
              new Blueprint.Component(
                  old.id(),
                  old.spout() ? old.kind() : Blueprint.Kind.BOLT,
                  old.executors(),
                  old.tasks(),
                  old.failEvery()))
          .map(
              changed ->
                  from.components().stream()
                      .map(each -> each.equals(old) ? changed : each)
                      .toList())
          .forEach(components -> found.add(withParts(from, components, from.edges())));
    }
    return found.stream()
        .filter(candidate -> candidate.isRunnable() && !candidate.equals(from))
        .distinct()
        .toList();
  }

  private static Blueprint withParts(
      Blueprint from, List<Blueprint.Component> components, List<Blueprint.Edge> edges) {
    return new Blueprint(
        from.workers(),
        from.ackers(),
        from.roots(),
        from.hops(),
        from.encoding(),
        components,
        edges);
  }

  private static Blueprint withNumbers(
      Blueprint from, int workers, int ackers, int roots, int hops) {
    return new Blueprint(
        workers, ackers, roots, hops, from.encoding(), from.components(), from.edges());
  }

  private static <T> List<T> without(List<T> items, T gone) {
    return items.stream().filter(item -> !item.equals(gone)).toList();
  }
}
