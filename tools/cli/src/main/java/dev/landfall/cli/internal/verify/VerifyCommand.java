package dev.landfall.cli.internal.verify;

import dev.landfall.cli.internal.process.CommandEnvironment;
import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.cli.internal.program.CapturedMain;
import dev.landfall.cli.internal.program.EngineLoader;
import dev.landfall.cli.internal.program.LocalOptions;
import dev.landfall.cli.internal.report.Format;
import dev.landfall.cli.internal.report.Printable;
import dev.landfall.cli.internal.verify.recording.Recording;
import dev.landfall.cli.internal.verify.recording.RecordingFile;
import dev.landfall.cli.internal.verify.substitution.TrialTopology;
import dev.landfall.cli.internal.verify.trial.Trial;
import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.plan.Plan;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code landfall verify}. */
@Command(
    name = "verify",
    sortOptions = false,
    description = {
      "Runs a jar's main, and compares its topologies on real Storm and on Landfall.",
      "It records the spouts once, without acking them, and replays that on both. The bolts really run, unless they are stubbed. --engine takes a list, as in flink,beam. The exit status is 0 only if all is equal."
    })
public final class VerifyCommand implements Callable<Integer> {
  private static final int TUPLES = 500;
  private static final int MAX_TUPLES = 100_000;
  private static final int SECONDS = 5;
  private static final int MAX_SECONDS = 3600;
  private static final Duration QUIET = Duration.ofSeconds(2);

  @Mixin LocalOptions options = new LocalOptions();

  @Option(
      names = "--tuples",
      paramLabel = "N",
      description = "Records at most so many from each spout (default: " + TUPLES + ").")
  @Nullable Integer tuples;

  @Option(
      names = "--seconds",
      paramLabel = "N",
      description = "Records for at most so long (default: " + SECONDS + ").")
  @Nullable Integer seconds;

  @Option(names = "--record", paramLabel = "FILE", description = "Keeps the recording there.")
  @Nullable Path recordTo;

  @Option(
      names = "--replay",
      paramLabel = "FILE",
      description = "Uses that recording, and opens no spout.")
  @Nullable Path replayFrom;

  @Option(
      names = "--stub",
      paramLabel = "COMPONENT",
      description = "Replaces a bolt with a counter, or silences a spout. May be repeated.")
  Set<String> stubs = new LinkedHashSet<>();

  @Mixin IgnoreOptions ignored = new IgnoreOptions();

  @Mixin RequestOptions requests = new RequestOptions();

  @Option(names = "--format", paramLabel = "FORMAT", description = "text (the default) or json.")
  Format format = Format.TEXT;

  @Override
  public Integer call() throws IOException, InterruptedException {
    VerifyReport report;
    try {
      report = verify();
    } catch (CommandException | Engine.Refusal refusal) {
      if (refusal instanceof CommandException own && own.status() != CommandException.FAILED) {
        throw own; // Wrong usage says nothing about the program.
      }
      report =
          new VerifyReport(List.of(), List.of(String.valueOf(refusal.getMessage())), List.of());
    }
    CommandEnvironment.current()
        .reportOutput()
        .print(format == Format.JSON ? VerifyReportJson.of(report) : VerifyReportText.of(report));
    return report.verdict() == VerifyReport.Verdict.EQUAL ? 0 : CommandException.FAILED;
  }

  private VerifyReport verify() throws IOException, InterruptedException {
    Trial.Bounds bounds = bounds();
    if (recordTo != null) {
      RecordingFile.requireWritable(recordTo);
    }
    Optional<Recording> kept =
        replayFrom == null ? Optional.empty() : Optional.of(RecordingFile.read(replayFrom));
    CapturedMain captured = CapturedMain.inLocalMode(options);
    List<String> engines =
        Stream.of(options.engine().split(",", -1)).map(EngineLoader::require).distinct().toList();
    captured.plans().forEach(plan -> captured.program().checkLinks(plan.submission()));
    List<TrialTopology> topologies = topologies(captured.plans());
    Verification verification =
        new Verification(
            topologies,
            new TrialRunner(captured.program().classPath(), options.showsEngineLog()),
            bounds,
            ignored,
            captured.failure().isEmpty() ? requests.readFor(topologies) : List.of());
    if (ignored.isRoutingOnly) {
      verification.addNote("With --routing-only, all values are ignored.");
    }
    if (captured.isMainRunning()) {
      verification.addNote(CapturedMain.STILL_RUNNING);
    }
    if (captured.printFailure()) {
      verification.addGap(
          captured.program().name()
              + ".main has failed, as standard error shows. Mend that first.");
    } else {
      requireKnownStubs(topologies);
      ignored.requireKnown(topologies);
    }
    kept.ifPresent(recording -> verification.requireFit(recording, String.valueOf(replayFrom)));

    Optional<Recording> recording = Optional.empty();
    if (!topologies.isEmpty() && verification.isSafe(kept.isEmpty())) {
      announce(topologies, bounds);
      recording = kept.isPresent() ? kept : verification.record();
    }
    if (recordTo != null && recording.isPresent()) {
      try {
        RecordingFile.write(recording.get(), recordTo);
      } catch (IOException e) {
        throw CommandException.failure(
            "Cannot write %s (%s). Make room there, or give --record another file."
                .formatted(recordTo, e.getMessage()));
      }
    }
    return recording.isPresent()
        ? verification.compare(recording.get(), engines)
        : verification.report();
  }

  private Trial.Bounds bounds() {
    if (replayFrom != null && (recordTo != null || tuples != null || seconds != null)) {
      throw CommandException.usage(
          "--replay records nothing. Leave out --record, --tuples and --seconds, or leave out --replay.");
    }
    return new Trial.Bounds(
        within("--tuples", tuples != null ? tuples : TUPLES, MAX_TUPLES),
        Duration.ofSeconds(within("--seconds", seconds != null ? seconds : SECONDS, MAX_SECONDS)),
        options.ttl(QUIET).compareTo(QUIET) > 0 ? options.ttl(QUIET) : QUIET);
  }

  private static int within(String option, int value, int most) {
    if (value < 1 || value > most) {
      throw CommandException.usage(
          "%s is %d. Give it a number from 1 to %d.".formatted(option, value, most));
    }
    return value;
  }

  /**
   * Gives each topology a unique name. A trial runs all at once, although main may have killed one
   * to submit another of its name.
   */
  private List<TrialTopology> topologies(List<Plan> plans) {
    List<TrialTopology> topologies = new ArrayList<>();
    for (Plan plan : plans) {
      String name = plan.submission().name();
      boolean isTaken = topologies.stream().anyMatch(topology -> topology.name().equals(name));
      topologies.add(
          new TrialTopology(
              topologies.size(),
              isTaken ? name + "-" + (topologies.size() + 1) : name,
              plan,
              stubs));
    }
    return topologies;
  }

  private void requireKnownStubs(List<TrialTopology> topologies) {
    List<String> known =
        topologies.stream().flatMap(topology -> topology.stubbable().stream()).distinct().toList();
    for (String stub : stubs) {
      if (!known.contains(stub)) {
        throw CommandException.usage(
            "There is no component \"%s\" to stub. Choose among %s.".formatted(stub, known));
      }
    }
  }

  private void announce(List<TrialTopology> topologies, Trial.Bounds bounds) {
    for (TrialTopology topology : topologies) {
      if (replayFrom == null && !topology.recorded().isEmpty()) {
        say(
            "\"%s\": these spouts will be recorded, for %d tuples each or %d s, and never acked: %s"
                .formatted(
                    topology.name(),
                    bounds.tuples(),
                    bounds.time().toSeconds(),
                    String.join(", ", topology.recorded())));
      }
      say(
          "\"%s\": these bolts will really run, once in each replay: %s"
              .formatted(
                  topology.name(),
                  topology.running().isEmpty() ? "none" : String.join(", ", topology.running())));
    }
    say(
        "warning: a bolt that writes somewhere will write there. --stub replaces it with a counter");
    if (replayFrom == null) {
      say(
          "warning: a spout that commits or deletes what it reads is not safe to record. Ctrl-C stops this");
    }
    if (options.namesZooKeeper()) {
      say("--local-zookeeper is not used: each run gets a fresh ZooKeeper");
    }
  }

  private static void say(String line) {
    System.err.println("landfall: " + Printable.of(line));
  }
}
