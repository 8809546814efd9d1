package dev.landfall.cli.internal.verify;

import static java.util.stream.Collectors.joining;

import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.cli.internal.verify.compare.Channel;
import dev.landfall.cli.internal.verify.compare.ChannelResult;
import dev.landfall.cli.internal.verify.compare.Channels;
import dev.landfall.cli.internal.verify.compare.Comparison;
import dev.landfall.cli.internal.verify.compare.DeliveryTrace;
import dev.landfall.cli.internal.verify.recording.Recording;
import dev.landfall.cli.internal.verify.substitution.TrialTopology;
import dev.landfall.cli.internal.verify.trial.Delivery;
import dev.landfall.cli.internal.verify.trial.Trial;
import dev.landfall.cli.internal.verify.trial.TrialOutcome;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** One run of {@code landfall verify}: the recording, the replays and their comparison. */
final class Verification {
  private final List<TrialTopology> topologies;
  private final TrialRunner trials;
  private final Trial.Bounds bounds;
  private final IgnoreOptions ignored;
  private final List<Trial.Request> requests;
  private final Map<Integer, Set<String>> leftOut = new HashMap<>();
  private final List<String> gaps = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  Verification(
      List<TrialTopology> topologies,
      TrialRunner trials,
      Trial.Bounds bounds,
      IgnoreOptions ignored,
      List<Trial.Request> requests) {
    this.ignored = ignored;
    this.requests = requests;
    this.topologies = topologies;
    this.trials = trials;
    this.bounds = bounds;
  }

  void addGap(String gap) {
    gaps.add(gap);
  }

  void addNote(String note) {
    if (!notes.contains(note)) {
      notes.add(note);
    }
  }

  /** Returns whether trials may run. If not, the report says why. */
  boolean isSafe(boolean willRecord) {
    List<String> dangers =
        topologies.stream().flatMap(topology -> topology.dangers(willRecord).stream()).toList();
    gaps.addAll(dangers);
    return dangers.isEmpty();
  }

  /** Records the spouts on Storm. Returns empty if that trial failed. */
  Optional<Recording> record() throws IOException, InterruptedException {
    Recording empty =
        new Recording(topologies.stream().map(TrialTopology::source).toList(), List.of());
    if (spoutTasks() == 0) {
      return Optional.of(empty);
    }
    return run("The recording", Trial.Kind.RECORD, TrialRunner.STORM, empty)
        .map(outcome -> new Recording(empty.sources(), outcome.emissions()));
  }

  /** Refuses a recording of other topologies. Their names may differ, as some hold a date. */
  void requireFit(Recording recording, String file) {
    if (recording.sources().size() != topologies.size()) {
      throw CommandException.usage(
          "%s holds %d topologies, and main submits %d. Give main the arguments that it was recorded with, or record again."
              .formatted(file, recording.sources().size(), topologies.size()));
    }
    for (TrialTopology topology : topologies) {
      Recording.Source source = recording.sources().get(topology.index());
      topology
          .source()
          .spouts()
          .forEach(
              (spout, streams) -> {
                if (!streams.equals(source.spouts().get(spout))) {
                  throw CommandException.usage(
                      "%s does not fit: spout \"%s\" emits %s, but the recording of \"%s\" has %s. Record again."
                          .formatted(file, spout, streams, source.name(), source.spouts()));
                }
              });
    }
  }

  VerifyReport compare(Recording recording, List<String> engines)
      throws IOException, InterruptedException {
    topologies.forEach(topology -> noteSilentSpouts(topology, recording));
    if (requests.isEmpty()
        && topologies.stream()
            .allMatch(
                topology -> counts(topology, recording).values().stream().allMatch(n -> n == 0))) {
      return report(recording, Map.of());
    }
    Optional<TrialOutcome> storm =
        run("The replay on Storm", Trial.Kind.REPLAY, TrialRunner.STORM, recording);
    if (storm.isEmpty()) {
      return report(recording, Map.of());
    }
    Map<String, TrialOutcome> runs = new LinkedHashMap<>();
    for (String engine : engines) {
      run("The replay on " + engine, Trial.Kind.REPLAY, engine, recording)
          .ifPresent(outcome -> runs.put(engine, outcome));
    }
    Map<TrialTopology, Map<String, List<ChannelResult>>> rows =
        rows(storm.get(), storm.get(), runs);
    if (rows.values().stream()
        .flatMap(each -> each.values().stream().flatMap(List::stream))
        .anyMatch(row -> row.result() == ChannelResult.Result.DIFFERENT || row.isUndecided())) {
      // Only a second run on Storm can tell whether the engine differs, or the topology is not
      // deterministic.
      rows =
          run("A second replay on Storm", Trial.Kind.JITTERED_REPLAY, TrialRunner.STORM, recording)
              .map(again -> rows(storm.get(), again, runs))
              .orElse(Map.of());
    }
    topologies.forEach(topology -> noteIdleBolts(topology, storm.get()));
    noteUnanswered(storm.get());
    return report(recording, rows);
  }

  /** Returns the report of a verification that ended before its replays. */
  VerifyReport report() {
    return new VerifyReport(
        topologies.stream()
            .map(topology -> new VerifyReport.Topology(topology, Map.of(), Set.of(), Map.of()))
            .toList(),
        gaps,
        notes);
  }

  private VerifyReport report(
      Recording recording, Map<TrialTopology, Map<String, List<ChannelResult>>> rows) {
    return new VerifyReport(
        topologies.stream()
            .map(
                topology ->
                    new VerifyReport.Topology(
                        topology,
                        counts(topology, recording),
                        leftOut.getOrDefault(topology.index(), Set.of()),
                        rows.getOrDefault(topology, Map.of())))
            .toList(),
        gaps,
        notes);
  }

  private Map<TrialTopology, Map<String, List<ChannelResult>>> rows(
      TrialOutcome storm, TrialOutcome again, Map<String, TrialOutcome> runs) {
    Map<TrialTopology, Map<String, List<ChannelResult>>> rows = new LinkedHashMap<>();
    for (TrialTopology topology : topologies) {

      DeliveryTrace first = new DeliveryTrace(storm, topology.index());
      DeliveryTrace second = new DeliveryTrace(again, topology.index());
      List<Channel> channels = Channels.of(topology.plan(), randomlyKeyed(topology, first, second));
      Map<String, List<ChannelResult>> engines = new LinkedHashMap<>();
      runs.forEach(
          (engine, run) ->
              engines.put(
                  engine,
                  Comparison.of(
                      channels, first, second, new DeliveryTrace(run, topology.index()))));
      rows.put(topology, engines);
    }
    return rows;
  }

  /** Returns the fields groupings on which two runs need not agree, and says so in the report. */
  private Set<List<String>> randomlyKeyed(
      TrialTopology topology, DeliveryTrace storm, DeliveryTrace again) {
    Set<List<String>> keyed = ignored.ignoredKeysIn(topology);
    if (ignored.isRoutingOnly) {
      Channels.of(topology.plan(), Set.of()).stream()
          .filter(
              channel ->
                  channel.grouping().equals("fields") && storm.differsOnlyInTasks(again, channel))
          .forEach(channel -> keyed.add(channel.key()));
    }
    for (List<String> channel : keyed) {
      addNote(
          "An ignored field decides the routing from \"%s\" to \"%s\". So that edge is compared by its totals, and each tuple's task with Storm's hash of its own key."
              .formatted(channel.get(0), channel.get(2)));
    }
    return keyed;
  }

  /** Runs one trial. Returns empty if it left nothing to compare. */
  private Optional<TrialOutcome> run(
      String title, Trial.Kind kind, String engine, Recording recording)
      throws IOException, InterruptedException {
    System.err.println("landfall: " + title + " starts");
    List<Trial.Entry> entries =
        topologies.stream()
            .map(
                topology ->
                    topology.entry(
                        kind, engine.equals(TrialRunner.STORM), recording, ignored.in(topology)))
            .toList();
    int tridentSpouts = topologies.stream().mapToInt(TrialTopology::tridentSpouts).sum();
    TrialOutcome outcome =
        trials.run(
            new Trial(
                kind,
                entries,
                recording,
                spoutTasks(),
                tridentSpouts,
                kind == Trial.Kind.RECORD ? List.of() : requests,
                bounds),
            engine);
    for (int index = 0; index < outcome.leftOut().size(); index++) {
      leftOut
          .computeIfAbsent(index, unused -> new TreeSet<>())
          .addAll(outcome.leftOut().get(index));
    }
    if (outcome.problem() != null) {
      gaps.add(title + " did not finish: " + outcome.problem());
    }
    return Optional.of(outcome).filter(each -> each.problem() == null || each.neverWentIdle());
  }

  private void noteSilentSpouts(TrialTopology topology, Recording recording) {
    topology
        .drpcFunctions()
        .forEach(
            (spout, function) -> {
              if (requests.stream()
                  .noneMatch(
                      each -> each.topology() == topology.index() && each.spout().equals(spout))) {
                gaps.add(
                    "\"%s\" of \"%s\" is a DRPC spout, and has no request. Give it some with --request %s=ARGS, or leave it out with --stub %1$s."
                        .formatted(spout, topology.name(), function));
              }
            });
    counts(topology, recording)
        .forEach(
            (spout, tuples) -> {
              if (tuples == 0) {
                gaps.add(
                    "\"%s\" of \"%s\" emitted nothing while it was recorded. Give it input, raise --seconds, or leave it out with --stub %1$s."
                        .formatted(spout, topology.name()));
              }
            });
  }

  private void noteUnanswered(TrialOutcome storm) {
    long results =
        storm.deliveries().stream().filter(each -> each.stream().equals(Delivery.RESULTS)).count();
    if (results == 0
        && !requests.isEmpty()
        && topologies.stream().allMatch(each -> each.stubbed().isEmpty())) {
      gaps.add("Storm has answered none of the requests. Give requests that the topology answers.");
    } else if (results < requests.size()) {
      addNote(
          "Storm has answered %d of %d requests, so only those results are compared."
              .formatted(results, requests.size()));
    }
  }

  private void noteIdleBolts(TrialTopology topology, TrialOutcome storm) {
    List<String> idle = new ArrayList<>(topology.running());
    storm.deliveries().stream()
        .filter(each -> each.topology() == topology.index())
        .forEach(each -> idle.remove(each.to()));
    if (!idle.isEmpty()) {
      gaps.add(
          "No tuple reached some bolts of \"%s\" on Storm. Record more, give timers longer with --local-ttl, or leave them out with %s."
              .formatted(
                  topology.name(),
                  idle.stream().map(bolt -> "--stub " + bolt).collect(joining(" "))));
    }
  }

  private static Map<String, Integer> counts(TrialTopology topology, Recording recording) {
    Map<String, Integer> counts = new LinkedHashMap<>();
    topology
        .recorded()
        .forEach(spout -> counts.put(spout, recording.of(topology.index(), spout).size()));
    return counts;
  }

  private int spoutTasks() {
    return topologies.stream().mapToInt(TrialTopology::spoutTasks).sum();
  }
}
