package dev.landfall.cli.internal.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.landfall.cli.internal.boot.Boot;
import dev.landfall.cli.internal.check.AcceptedFindings;
import dev.landfall.cli.internal.check.Finding;
import dev.landfall.cli.internal.process.CommandException;
import dev.landfall.cli.internal.process.ShortLivedJvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.InvalidClassException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/**
 * Runs {@code landfall check} for one program, in a JVM of its own, since a main may do anything to
 * its JVM.
 */
final class CheckProcess {
  private static final Duration LIMIT = Duration.ofMinutes(3);

  private final List<String> sharedOptions;
  private final AcceptedFindings accepted;

  CheckProcess(List<String> sharedOptions, AcceptedFindings accepted) {
    this.sharedOptions = sharedOptions;
    this.accepted = accepted;
  }

  List<FleetEntry> run(Candidate candidate, Path folder) throws IOException, InterruptedException {
    if (candidate.problem().isPresent()) {
      return List.of(FleetEntry.notChecked(candidate, candidate.problem().get()));
    }
    Path out = folder.resolve("out");
    Path err = folder.resolve("err");
    Process process =
        commandFor(candidate).redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    try {
      process.getOutputStream().close();
      if (!process.waitFor(LIMIT.toSeconds(), TimeUnit.SECONDS)) {
        return List.of(
            FleetEntry.notChecked(
                candidate,
                "Its check has not ended in %d minutes. Run 'landfall check' on it alone."
                    .formatted(LIMIT.toMinutes())));
      }
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
    Optional<String> report = lastLine(out, "{\"version\":");
    if (report.isPresent()) {
      return entriesOf(candidate, Utils.parseJson(report.get()));
    }
    return List.of(
        FleetEntry.notChecked(
            candidate,
            lastLine(err, "landfall: ")
                .filter(unused -> process.exitValue() == CommandException.WRONG_USAGE)
                .map(line -> line.substring("landfall: ".length()))
                .orElse(
                    "Its check has ended with status %d and no report. Run 'landfall check' on it alone."
                        .formatted(process.exitValue()))));
  }

  private ProcessBuilder commandFor(Candidate candidate) {
    List<String> command =
        new ArrayList<>(
            List.of(Boot.home().resolve("bin/landfall").toString(), "check", "--format=json"));
    boolean hasConfig =
        candidate.options().stream().anyMatch(option -> option.startsWith("--config="));
    sharedOptions.stream()
        .filter(option -> !hasConfig || !option.startsWith("--config="))
        .forEach(command::add);
    command.addAll(candidate.options());
    command.add("--");
    command.addAll(candidate.program());
    ProcessBuilder builder = ShortLivedJvm.builder(command);
    String own = builder.environment().getOrDefault(ShortLivedJvm.LAUNCHERS_VARIABLE, "");
    builder
        .environment()
        .put(
            ShortLivedJvm.LAUNCHERS_VARIABLE,
            own
                + " -XX:+IgnoreUnrecognizedVMOptions "
                + String.join(" ", ShortLivedJvm.options(own)));
    return builder;
  }

  private List<FleetEntry> entriesOf(Candidate candidate, Map<String, Object> report) {
    List<Finding> ofMain = findingsIn(report);
    List<FleetEntry> entries = new ArrayList<>();
    for (Object each : (List<?>) requireNonNull(report.get("topologies"))) {
      Map<?, ?> topology = (Map<?, ?>) each;
      List<Finding> findings =
          Stream.concat(findingsIn(topology).stream(), ofMain.stream())
              .sorted(Finding.GRAVEST_FIRST)
              .toList();
      entries.add(
          candidate.live().isPresent() && isOnlyUnreadable(findings)
              ? FleetEntry.notChecked(
                  candidate,
                  "Its components were serialized by another release of Storm, or for another jar. Check it from a list, with its main.")
              : new FleetEntry(
                  String.valueOf(topology.get("name")),
                  candidate.source(),
                  findings,
                  ObjectReader.getInt(topology.get("slots")),
                  ObjectReader.getInt(topology.get("slotMegabytes")),
                  candidate.live(),
                  Optional.empty()));
    }
    return entries.isEmpty()
        ? List.of(
            new FleetEntry(
                candidate.source(),
                candidate.source(),
                ofMain,
                0,
                0,
                candidate.live(),
                Optional.empty()))
        : entries;
  }

  /**
   * Storm has deserialized them, and the real main would serialize them anew, so that is no
   * blocker.
   */
  private static boolean isOnlyUnreadable(List<Finding> findings) {
    List<Finding> blockers =
        findings.stream().filter(each -> each.severity() == Finding.Severity.BLOCKER).toList();
    return !blockers.isEmpty()
        && blockers.stream()
            .allMatch(each -> each.cause().contains(InvalidClassException.class.getName()));
  }

  private List<Finding> findingsIn(Map<?, ?> json) {
    return accepted.mark(
        ((List<?>) requireNonNull(json.get("findings")))
            .stream().map(each -> Finding.ofJson((Map<?, ?>) each).redacted()).toList());
  }

  /** What main starts may print there too. */
  private static Optional<String> lastLine(Path file, String start) throws IOException {
    try (var reader =
        new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8))) {
      return reader
          .lines()
          .filter(line -> line.contains(start))
          .map(line -> line.substring(line.indexOf(start)))
          .reduce((earlier, later) -> later);
    }
  }
}
