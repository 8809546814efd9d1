package dev.landfall.conformance.internal.random;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.conformance.internal.probe.TupleKeepingBolts;
import dev.landfall.conformance.internal.trace.Event;
import dev.landfall.conformance.internal.trace.Trace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Decides whether the trace of a {@link RandomTopology} is one that Storm could have made. */
public final class TraceChecker {
  private static final int SHOWN = 5;

  private TraceChecker() {}

  /** One copy of an emitted tuple. {@code count} says which of the sender's emits it came from. */
  record Hop(int sender, int count, int receiver) {}

  /** Fails with an AssertionError unless the trace is sound in itself and agrees with Storm's. */
  public static void check(TopologySpec spec, Trace trace, Trace storm) {
    assertSame("tasks and their workers", layout(storm), layout(trace));
    assertSame("arrivals, against what emit returned", departures(trace), arrivals(trace));
    checkOrder(trace);
    spec.components().forEach(component -> checkKept(component, trace));
    spec.edges().forEach(edge -> checkEvenShuffle(edge, trace));
    assertSame("routes", routes(storm), routes(trace));
    assertSame("outcomes", outcomes(storm), outcomes(trace));
  }

  static List<Hop> departures(Trace trace) {
    return trace.kind(RandomTopology.SENT).events().stream()
        .flatMap(
            sent ->
                receivers(sent)
                    .map(
                        receiver ->
                            new Hop(sent.task(), Integer.parseInt(sent.detail(0)), receiver)))
        .toList();
  }

  static List<Hop> arrivals(Trace trace) {
    return trace.kind(RandomTopology.GOT).events().stream()
        .map(
            got ->
                new Hop(
                    Integer.parseInt(got.detail(0)), Integer.parseInt(got.detail(1)), got.task()))
        .toList();
  }

  private static Stream<Integer> receivers(Event sent) {
    return sent.details().stream().skip(2).map(Integer::valueOf);
  }

  private static List<String> layout(Trace trace) {
    return trace.kind(RandomTopology.WORKER).events().stream().map(Event::toString).toList();
  }

  private static List<String> routes(Trace trace) {
    return trace.kind(RandomTopology.GOT).events().stream().map(got -> got.detail(2)).toList();
  }

  private static List<String> outcomes(Trace trace) {
    return trace.kind("ack", "fail").events().stream().map(Event::toString).toList();
  }

  private static void checkOrder(Trace trace) {
    arrivals(trace).stream()
        .collect(
            groupingBy(
                hop -> hop.sender + " to task " + hop.receiver, mapping(Hop::count, toList())))
        .forEach(
            (pair, counts) ->
                assertThat(counts).as("order of arrival from task %s", pair).isSorted());
  }

  /**
   * Checks that windows and state hold each task's latest tuples. A tick may have displaced one.
   */
  private static void checkKept(TopologySpec.Component component, Trace trace) {
    if (component.spout() || component.kind() == TopologySpec.Kind.BOLT) {
      return;
    }
    for (Trace task : trace.of(component.id()).byTask().values()) {
      List<String> routes = routes(task);
      List<Event> kept = task.kind(RandomTopology.KEPT).events();
      assertThat(kept).as("windows of \"%s\"", component.id()).hasSameSizeAs(routes);
      for (int end = 1; end <= routes.size(); end++) {
        List<String> held = kept.get(end - 1).details();
        int length = component.kind().hasState() ? TupleKeepingBolts.LENGTH : held.size();
        assertThat(held)
            .as("tuples kept by \"%s\"", component.id())
            .isEqualTo(routes.subList(Math.max(0, end - length), end));
      }
    }
  }

  /** Checks that a shuffle is even over the tasks that it may pick. */
  private static void checkEvenShuffle(TopologySpec.Edge edge, Trace trace) {
    boolean local = edge.routing() == TopologySpec.Routing.LOCAL_OR_SHUFFLE;
    if (!local && edge.routing() != TopologySpec.Routing.SHUFFLE) {
      return;
    }
    List<Integer> targets = trace.of(edge.target()).tasks();
    Trace source = trace.of(edge.source());
    Map<List<Long>, List<Event>> byExecutor =
        source.kind(RandomTopology.SENT).events().stream()
            .filter(sent -> sent.detail(1).equals(edge.stream()))
            .collect(groupingBy(sent -> List.of(sent.pid(), sent.thread())));
    for (List<Event> emits : byExecutor.values()) {
      int sender = emits.get(0).task();
      List<String> worker =
          source.where(event -> event.task() == sender).only(RandomTopology.WORKER).details();
      List<Integer> near =
          targets.stream().filter(task -> worker.contains(task.toString())).toList();
      List<Integer> allowed = local && !near.isEmpty() ? near : targets;
      List<Integer> chosen =
          emits.stream().flatMap(TraceChecker::receivers).filter(targets::contains).toList();
      assertThat(chosen)
          .as("receivers on %s from task %d", edge, sender)
          .hasSameSizeAs(emits)
          .isSubsetOf(allowed);
      int least = emits.size() / allowed.size();
      allowed.forEach(
          task ->
              assertThat(Collections.frequency(chosen, task))
                  .as("share of task %d on %s", task, edge)
                  .isBetween(least, least + 1));
    }
  }

  /** Compares two lists without regard to order, and names only a few of the items that differ. */
  private static <T> void assertSame(String what, List<T> expected, List<T> actual) {
    List<T> missing = surplus(expected, actual);
    List<T> unexpected = surplus(actual, expected);
    if (!missing.isEmpty() || !unexpected.isEmpty()) {
      throw new AssertionError(
          "The %s differ.%n%d missing, such as %s%n%d unexpected, such as %s"
              .formatted(
                  what,
                  missing.size(),
                  missing.stream().limit(SHOWN).toList(),
                  unexpected.size(),
                  unexpected.stream().limit(SHOWN).toList()));
    }
  }

  private static <T> List<T> surplus(List<T> items, List<T> others) {
    List<T> left = new ArrayList<>(items);
    others.forEach(left::remove);
    return left;
  }
}
