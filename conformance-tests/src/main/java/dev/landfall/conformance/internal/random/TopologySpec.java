package dev.landfall.conformance.internal.random;

import dev.landfall.conformance.internal.probe.KryoSetup;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/**
 * A topology as plain data, which can be printed and shrunk.
 *
 * @param roots how many tuples each spout task emits on each of its streams
 * @param hops how many more times the descendants of a root are emitted, which ends cycles
 */
public record TopologySpec(
    int workers,
    int ackers,
    int roots,
    int hops,
    KryoSetup kryoSetup,
    List<Component> components,
    List<Edge> edges)
    implements Serializable {

  /** How an edge picks tasks. */
  public enum Routing {
    SHUFFLE,
    NONE,
    LOCAL_OR_SHUFFLE,
    FIELDS,
    TWO_FIELDS,
    ALL,
    GLOBAL,
    DIRECT,
    PARTIAL_KEY,
    CUSTOM
  }

  /** A spout, or a bolt and the way in which it keeps earlier tuples. */
  public enum Kind {
    SPOUT,
    BOLT,
    WINDOW,
    STATEFUL_BOLT,
    PERSISTENT_WINDOW;

    /** Whether it takes part in Storm's checkpoints, which need ackers and cannot pass a cycle. */
    boolean hasState() {
      return this == STATEFUL_BOLT || this == PERSISTENT_WINDOW;
    }
  }

  /**
   * A spout or a bolt.
   *
   * @param failEvery a bolt fails about one in so many tuples, or none if it is 0
   */
  public record Component(String id, Kind kind, int executors, int tasks, int failEvery)
      implements Serializable {
    boolean spout() {
      return kind == Kind.SPOUT;
    }
  }

  /** A subscription. The subscriptions to one stream are either all direct, or none is. */
  public record Edge(String source, String stream, String target, Routing routing)
      implements Serializable {}

  Component component(String id) {
    return components.stream()
        .filter(component -> component.id.equals(id))
        .findFirst()
        .orElseThrow();
  }

  List<Edge> edgesFrom(String source) {
    return edges.stream().filter(edge -> edge.source.equals(source)).toList();
  }

  List<String> streamsOf(String source) {
    return edgesFrom(source).stream().map(Edge::stream).distinct().toList();
  }

  Edge edge(String source, String stream, String target) {
    return edgesFrom(source).stream()
        .filter(edge -> edge.stream.equals(stream) && edge.target.equals(target))
        .findFirst()
        .orElseThrow(
            () ->
                new AssertionError(
                    "\"%s\" does not subscribe to stream \"%s\" of \"%s\""
                        .formatted(target, stream, source)));
  }

  /** Returns whether Storm picks the same tasks on this edge in every run. */
  boolean isDeterministic(Edge edge) {
    Component source = component(edge.source);
    return switch (edge.routing) {
      case SHUFFLE, NONE, LOCAL_OR_SHUFFLE -> false;
      // The choice depends on what the executor sent before. That order is fixed only for a spout
      // with one task in each executor.
      case PARTIAL_KEY -> source.spout() && source.tasks == source.executors;
      default -> true;
    };
  }

  /**
   * Returns whether Storm would run the topology to its end. If it has state, a checkpoint must
   * reach each bolt from a spout.
   */
  boolean isRunnable() {
    if (components.stream().noneMatch(each -> each.kind.hasState())) {
      return trees() > 0;
    }
    return ackers > 0
        && trees() > 0
        && edges.stream()
            .allMatch(
                edge ->
                    components.indexOf(component(edge.source))
                        < components.indexOf(component(edge.target)))
        && components.stream()
            .allMatch(
                each ->
                    each.spout() || edges.stream().anyMatch(edge -> edge.target.equals(each.id)));
  }

  /** Returns the number of trees that the spouts start. */
  int trees() {
    return components.stream()
        .filter(Component::spout)
        .mapToInt(spout -> spout.tasks * roots * streamsOf(spout.id).size())
        .sum();
  }

  /** Returns an upper bound on the number of deliveries. */
  long size() {
    return components.stream()
        .filter(Component::spout)
        .mapToLong(spout -> descendants(spout.id, hops) * spout.tasks * roots)
        .sum();
  }

  private long descendants(String source, int hopsLeft) {
    long total = 0;
    for (Edge edge : edgesFrom(source)) {
      int copies =
          switch (edge.routing) {
            case ALL -> component(edge.target).tasks;
            case CUSTOM -> 2;
            default -> 1;
          };
      total += copies * (1 + (hopsLeft == 0 ? 0 : descendants(edge.target, hopsLeft - 1)));
    }
    return total;
  }

  @Override
  public String toString() {
    var text = new StringJoiner("\n");
    text.add(
        "%d workers, %d ackers, %d roots, %d hops, %s"
            .formatted(workers, ackers, roots, hops, kryoSetup));
    for (Component each : components) {
      text.add(
          "%s %s: %d tasks in %d executors%s"
              .formatted(
                  each.kind.name().toLowerCase(Locale.ROOT).replace('_', ' '),
                  each.id,
                  each.tasks,
                  each.executors,
                  each.failEvery == 0 ? "" : ", fails 1 in " + each.failEvery));
    }
    edges.forEach(
        edge ->
            text.add(
                "%s/%s -> %s by %s"
                    .formatted(edge.source, edge.stream, edge.target, edge.routing)));
    return text.toString();
  }
}
