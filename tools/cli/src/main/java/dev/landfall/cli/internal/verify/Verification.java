package dev.landfall.cli.internal.verify;

import static java.util.stream.Collectors.joining;

import dev.landfall.cli.internal.process.Refusal;
import dev.landfall.cli.internal.verify.compare.Channel;
import dev.landfall.cli.internal.verify.compare.Channels;
import dev.landfall.cli.internal.verify.compare.Comparison;
import dev.landfall.cli.internal.verify.compare.Row;
import dev.landfall.cli.internal.verify.compare.Trace;
import dev.landfall.cli.internal.verify.recording.Recording;
import dev.landfall.cli.internal.verify.substitution.TrialTopology;
import dev.landfall.cli.internal.verify.trial.Outcome;
import dev.landfall.cli.internal.verify.trial.Trial;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The course of {@code landfall verify}: the recording, the replays and their comparison. */
final class Verification {
  private final List<TrialTopology> casts;
  private final Trials trials;
  private final Trial.Bounds bounds;
  private final List<String> gaps = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  Verification(List<TrialTopology> casts, Trials trials, Trial.Bounds bounds) {
    this.casts = casts;
    this.trials = trials;
    this.bounds = bounds;
  }

  void addGap(String gap) {
    gaps.add(gap);
  }

  void addNote(String note) {
    notes.add(note);
  }

  /** Returns whether trials may run. If not, the report says why. */
  boolean isSafe(boolean willRecord) {
    List<String> dangers =
        casts.stream().flatMap(cast -> cast.dangers(willRecord).stream()).toList();
    gaps.addAll(dangers);
    return dangers.isEmpty();
  }

  /** Is empty if the trial failed. */
  Optional<Recording> record() throws IOException, InterruptedException {
    Recording empty = new Recording(casts.stream().map(TrialTopology::source).toList(), List.of());
    if (spoutTasks() == 0) {
      return Optional.of(empty);
    }
    return run("The recording", Trial.Kind.RECORD, Trials.STORM, empty)
        .map(outcome -> new Recording(empty.sources(), outcome.emissions()));
  }

  /** Refuses a recording of other topologies. Their names may differ, as some hold a date. */
  void requireFit(Recording recording, String file) {
    if (recording.sources().size() != casts.size()) {
      throw Refusal.usage(
          "%s holds %d topologies, and main submits %d. Give main the arguments that it was recorded with, or record again."
              .formatted(file, recording.sources().size(), casts.size()));
    }
    for (TrialTopology cast : casts) {
      Recording.Source source = recording.sources().get(cast.index());
      cast.source()
          .spouts()
          .forEach(
              (spout, streams) -> {
                if (!streams.equals(source.spouts().get(spout))) {
                  throw Refusal.usage(
                      "%s does not fit: spout \"%s\" emits %s, but the recording of \"%s\" has %s. Record again."
                          .formatted(file, spout, streams, source.name(), source.spouts()));
                }
              });
    }
  }

  Report compare(Recording recording, List<String> engines)
      throws IOException, InterruptedException {
    casts.forEach(cast -> noteSilentSpouts(cast, recording));
    if (casts.stream()
        .allMatch(cast -> counts(cast, recording).values().stream().allMatch(n -> n == 0))) {
      return report(recording, Map.of());
    }
    Optional<Outcome> storm =
        run("The replay on Storm", Trial.Kind.REPLAY, Trials.STORM, recording);
    if (storm.isEmpty()) {
      return report(recording, Map.of());
    }
    Map<String, Outcome> runs = new LinkedHashMap<>();
    for (String engine : engines) {
      run("The replay on " + engine, Trial.Kind.REPLAY, engine, recording)
          .ifPresent(outcome -> runs.put(engine, outcome));
    }
    Map<TrialTopology, Map<String, List<Row>>> rows = rows(storm.get(), storm.get(), runs);
    if (rows.values().stream()
        .flatMap(each -> each.values().stream().flatMap(List::stream))
        .anyMatch(row -> row.result() == Row.Result.DIFFERENT || row.isUndecided())) {
      // Only a second run on Storm can tell whose difference it is.
      rows =
          run("A second replay on Storm", Trial.Kind.SHAKEN_REPLAY, Trials.STORM, recording)
              .map(again -> rows(storm.get(), again, runs))
              .orElse(Map.of());
    }
    casts.forEach(cast -> noteIdleBolts(cast, storm.get()));
    return report(recording, rows);
  }

  /** For a verification that ended before its replays. */
  Report report() {
    return new Report(
        casts.stream().map(cast -> new Report.Topology(cast, Map.of(), Map.of())).toList(),
        gaps,
        notes);
  }

  private Report report(Recording recording, Map<TrialTopology, Map<String, List<Row>>> rows) {
    return new Report(
        casts.stream()
            .map(
                cast ->
                    new Report.Topology(
                        cast, counts(cast, recording), rows.getOrDefault(cast, Map.of())))
            .toList(),
        gaps,
        notes);
  }

  private Map<TrialTopology, Map<String, List<Row>>> rows(
      Outcome storm, Outcome again, Map<String, Outcome> runs) {
    Map<TrialTopology, Map<String, List<Row>>> rows = new LinkedHashMap<>();
    for (TrialTopology cast : casts) {
      List<Channel> channels = Channels.of(cast.plan());
      Trace first = new Trace(storm, cast.index());
      Trace second = new Trace(again, cast.index());
      Map<String, List<Row>> engines = new LinkedHashMap<>();
      runs.forEach(
          (engine, run) ->
              engines.put(
                  engine, Comparison.of(channels, first, second, new Trace(run, cast.index()))));
      rows.put(cast, engines);
    }
    return rows;
  }

  /** Is empty if the trial left nothing to compare. */
  private Optional<Outcome> run(String title, Trial.Kind kind, String engine, Recording recording)
      throws IOException, InterruptedException {
    System.err.println("landfall: " + title + " starts");
    List<Trial.Entry> entries =
        casts.stream()
            .map(cast -> cast.entry(kind, engine.equals(Trials.STORM), recording))
            .toList();
    int tridentSpouts = casts.stream().mapToInt(TrialTopology::tridentSpouts).sum();
    Outcome outcome =
        trials.run(
            new Trial(kind, entries, recording, spoutTasks(), tridentSpouts, bounds), engine);
    if (outcome.problem() != null) {
      gaps.add(title + " did not finish: " + outcome.problem());
    }
    return Optional.of(outcome).filter(each -> each.problem() == null || each.isRestless());
  }

  private void noteSilentSpouts(TrialTopology cast, Recording recording) {
    for (String spout : cast.drpcSpouts()) {
      gaps.add(
          "\"%s\" of \"%s\" is a DRPC spout, whose requests are not recorded. To compare the rest, add --stub %1$s."
              .formatted(spout, cast.name()));
    }
    counts(cast, recording)
        .forEach(
            (spout, tuples) -> {
              if (tuples == 0) {
                gaps.add(
                    "\"%s\" of \"%s\" emitted nothing while it was recorded. Give it input, raise --seconds, or leave it out with --stub %1$s."
                        .formatted(spout, cast.name()));
              }
            });
  }

  private void noteIdleBolts(TrialTopology cast, Outcome storm) {
    List<String> idle = new ArrayList<>(cast.running());
    storm.deliveries().stream()
        .filter(each -> each.topology() == cast.index())
        .forEach(each -> idle.remove(each.to()));
    if (!idle.isEmpty()) {
      gaps.add(
          "No tuple reached some bolts of \"%s\" on Storm. Record more, give timers longer with --local-ttl, or leave them out with %s."
              .formatted(
                  cast.name(), idle.stream().map(bolt -> "--stub " + bolt).collect(joining(" "))));
    }
  }

  private static Map<String, Integer> counts(TrialTopology cast, Recording recording) {
    Map<String, Integer> counts = new LinkedHashMap<>();
    cast.recorded().forEach(spout -> counts.put(spout, recording.of(cast.index(), spout).size()));
    return counts;
  }

  private int spoutTasks() {
    return casts.stream().mapToInt(TrialTopology::spoutTasks).sum();
  }
}
