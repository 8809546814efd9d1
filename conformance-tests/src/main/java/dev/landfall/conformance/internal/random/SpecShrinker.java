package dev.landfall.conformance.internal.random;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Makes a failing topology smaller, one step at a time, for as long as it still fails. */
public final class SpecShrinker {
  private SpecShrinker() {}

  /** Returns the smallest failing topology that is found while there is time. */
  public static TopologySpec shrink(
      TopologySpec failing, Predicate<TopologySpec> fails, BooleanSupplier thereIsTime) {
    TopologySpec smallest = failing;
    Iterator<TopologySpec> candidates = simpler(smallest).iterator();
    while (candidates.hasNext() && thereIsTime.getAsBoolean()) {
      TopologySpec candidate = candidates.next();
      if (fails.test(candidate)) {
        smallest = candidate;
        candidates = simpler(smallest).iterator();
      }
    }
    return smallest;
  }

  /** Returns the topologies that are one step simpler, the largest steps first. */
  private static List<TopologySpec> simpler(TopologySpec from) {
    List<TopologySpec> found = new ArrayList<>();
    for (TopologySpec.Component gone : from.components()) {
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
    for (TopologySpec.Component old : from.components()) {
      int tasks = Math.max(1, old.tasks() - 1);
      Stream.of(
              new TopologySpec.Component(
                  old.id(), old.kind(), Math.min(old.executors(), tasks), tasks, old.failEvery()),
              new TopologySpec.Component(old.id(), old.kind(), 1, old.tasks(), old.failEvery()),
              new TopologySpec.Component(old.id(), old.kind(), old.executors(), old.tasks(), 0),
              new TopologySpec.Component(
                  old.id(),
                  old.spout() ? old.kind() : TopologySpec.Kind.BOLT,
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

  private static TopologySpec withParts(
      TopologySpec from, List<TopologySpec.Component> components, List<TopologySpec.Edge> edges) {
    return new TopologySpec(
        from.workers(),
        from.ackers(),
        from.roots(),
        from.hops(),
        from.kryoSetup(),
        components,
        edges);
  }

  private static TopologySpec withNumbers(
      TopologySpec from, int workers, int ackers, int roots, int hops) {
    return new TopologySpec(
        workers, ackers, roots, hops, from.kryoSetup(), from.components(), from.edges());
  }

  private static <T> List<T> without(List<T> items, T gone) {
    return items.stream().filter(item -> !item.equals(gone)).toList();
  }
}
