package dev.landfall.cli.internal.verify;

import static java.util.stream.Collectors.toMap;

import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.cli.internal.report.Printable;
import dev.landfall.cli.internal.verify.substitution.TrialTopology;
import dev.landfall.cli.internal.verify.trial.Delivery;
import dev.landfall.cli.internal.verify.trial.IgnoredValues;
import dev.landfall.cli.internal.verify.trial.RequestResults;
import dev.landfall.internal.plan.Component;
import dev.landfall.internal.plan.StreamSpec;
import dev.landfall.internal.routing.Grouping;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The options that leave values out of the comparison. */
final class IgnoreOptions {
  @Option(
      names = "--ignore",
      paramLabel = "[COMPONENT:]FIELD",
      description =
          "Leaves a field out, or a path within it such as meta.time, also downstream. May be repeated.")
  List<String> entries = new ArrayList<>();

  @Option(
      names = "--routing-only",
      description = "Compares only the counts and the receiving tasks.")
  boolean isRoutingOnly;

  /** Refuses an entry that concerns no field, since the user would take that field for ignored. */
  void requireKnown(List<TrialTopology> topologies) {
    for (String entry : entries) {
      if (topologies.stream().allMatch(topology -> patternsOf(entry, topology).isEmpty())) {
        throw CommandException.usage(
            Printable.of(
                "--ignore %s names no field that a component emits. Choose among %s."
                    .formatted(
                        entry,
                        topologies.stream()
                            .flatMap(
                                topology ->
                                    topology.plan().components().stream()
                                        .flatMap(
                                            each ->
                                                fieldsOf(each.id(), topology)
                                                    .map(field -> each.id() + ":" + field)))
                            .distinct()
                            .toList())));
      }
    }
  }

  IgnoredValues in(TrialTopology topology) {
    Map<String, List<String>> all = new HashMap<>();
    for (String entry : entries) {
      patternsOf(entry, topology)
          .forEach(
              (sender, pattern) ->
                  all.computeIfAbsent(sender, unused -> new ArrayList<>()).add(pattern));
    }
    return new IgnoredValues(all, isRoutingOnly);
  }

  /** Returns the sender, the stream and the bolt of each fields grouping whose key is ignored. */
  Set<List<String>> ignoredKeysIn(TrialTopology topology) {
    IgnoredValues ignored = in(topology);
    Set<List<String>> channels = new LinkedHashSet<>();
    for (StreamSpec stream : topology.plan().streams()) {
      for (StreamSpec.Subscription each : stream.subscriptions()) {
        if (each.grouping() instanceof Grouping.ByFields grouping
            && grouping.fields().stream()
                .anyMatch(field -> ignored.touches(stream.component(), field))) {
          channels.add(List.of(stream.component(), stream.id(), each.bolt()));
        }
      }
    }
    return channels;
  }

  /**
   * Returns the entry's pattern for each sender that has its field. A component's id may hold a
   * colon itself.
   */
  private static Map<String, String> patternsOf(String entry, TrialTopology topology) {
    List<String> ids = topology.plan().components().stream().map(Component::id).toList();
    Optional<String> named =
        ids.stream()
            .filter(id -> entry.startsWith(id + ":"))
            .max(Comparator.comparingInt(String::length));
    String pattern = named.map(id -> entry.substring(id.length() + 1)).orElse(entry);
    Predicate<String> hasField =
        id -> fieldsOf(id, topology).anyMatch(field -> IgnoredValues.concerns(pattern, field));
    Collection<String> senders =
        named
            .map(id -> hasField.test(id) ? downstreamOf(id, topology) : List.<String>of())
            .orElse(ids);
    return senders.stream().filter(hasField).collect(toMap(id -> id, id -> pattern));
  }

  /** Includes the component, and the DRPC spouts, to which results return. */
  private static Collection<String> downstreamOf(String component, TrialTopology topology) {
    Set<String> reached = new HashSet<>(Set.of(component));
    for (int before = 0; before != reached.size(); ) {
      before = reached.size();
      for (StreamSpec stream : topology.plan().streams()) {
        if (reached.contains(stream.component()) && Delivery.isData(stream.id())) {
          stream.subscriptions().forEach(each -> reached.add(each.bolt()));
        }
      }
    }
    reached.addAll(topology.drpcFunctions().keySet());
    return reached;
  }

  private static Stream<String> fieldsOf(String component, TrialTopology topology) {
    return Stream.concat(
        topology.plan().component(component).streams().stream()
            .filter(stream -> Delivery.isData(stream.id()))
            .flatMap(stream -> stream.fields().stream()),
        topology.drpcFunctions().containsKey(component)
            ? Stream.of(RequestResults.FIELD)
            : Stream.empty());
  }
}
