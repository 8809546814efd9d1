package dev.landfall.benchmarks.internal.driver;

import static java.util.Objects.requireNonNull;

import dev.landfall.benchmarks.internal.platform.Platform;
import dev.landfall.benchmarks.internal.workload.Corpus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The main of {@code benchmarks/run}, which gives it a network of its own. */
public final class Benchmarks {
  /** Sentences per second. */
  private static final Map<BenchmarkRow, Integer> FIXED_RATES =
      Map.of(
          BenchmarkRow.LATENCY_ONE_WORKER,
          1000,
          BenchmarkRow.LATENCY_TWO_WORKERS,
          1000,
          BenchmarkRow.IDLE,
          1);

  private static final Map<BenchmarkRow, Duration> FIXED_WARM_UPS =
      Map.of(
          BenchmarkRow.ONE_MINUTE,
          Duration.ofMinutes(1),
          BenchmarkRow.TEN_MINUTES,
          Duration.ofMinutes(10));

  private final Map<String, Integer> options =
      new HashMap<>(Map.of("--runs", 3, "--warm-up", 20, "--measure", 5));
  private final List<String> chosen = new ArrayList<>();
  private final Map<BenchmarkRow, Results> results = new HashMap<>();
  private final Set<Platform> leftOut = EnumSet.noneOf(Platform.class);
  private Optional<Path> baseline = Optional.empty();

  private Benchmarks(String[] args) {
    List<String> rows =
        Stream.concat(
                BenchmarkRow.ALL.stream().map(BenchmarkRow::name), Stream.of(CheckpointCost.ROW))
            .toList();
    for (String argument : args) {
      String[] parts = argument.split("=", 2);
      if (rows.contains(argument)) {
        chosen.add(argument);
      } else if (argument.equals("scale")) {
        BenchmarkRow.SCALE.forEach(row -> chosen.add(row.name()));
      } else if (argument.matches(".*=[1-9]\\d{0,5}") && options.containsKey(parts[0])) {
        options.put(parts[0], Integer.parseInt(parts[1]));
      } else if (argument.startsWith("--baseline=")) {
        baseline = Optional.of(installation(parts[1]));
      } else if (argument.startsWith("--without=")) {
        Stream.of(parts[1].split(",", -1)).map(Benchmarks::platform).forEach(leftOut::add);
      } else {
        throw new IllegalArgumentException(
            "Cannot use \"%s\". Give --runs=N, --warm-up=SECONDS, --measure=SECONDS, --baseline=FOLDER, --without=SYSTEMS, scale, or rows of %s."
                .formatted(argument, rows));
      }
    }
    if (chosen.isEmpty()) {
      BenchmarkRow.SPEED.forEach(row -> chosen.add(row.name()));
    }
    if (chosen.contains(BenchmarkRow.LATENCY_HALF.name())) {
      chosen.add(BenchmarkRow.WORD_COUNT.name());
      if (leftOut.containsAll(List.of(Platform.STORM, Platform.STORM_TUNED))) {
        throw new IllegalArgumentException(
            "The row latency-half takes its rate from Storm, so it cannot run without.");
      }
    }
  }

  private static Path installation(String folder) {
    Path home = Path.of(folder).toAbsolutePath();
    if (!Files.isExecutable(home.resolve("bin/landfall"))) {
      throw new IllegalArgumentException(
          home + " has no bin/landfall. Give --baseline an installation of Landfall.");
    }
    return home;
  }

  private static Platform platform(String key) {
    return Stream.of(Platform.values())
        .filter(each -> each.key().equals(key))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "There is no system \"%s\". Give --without some of %s."
                        .formatted(key, Stream.of(Platform.values()).map(Platform::key).toList())));
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    Benchmarks benchmarks;
    try {
      benchmarks = new Benchmarks(args);
    } catch (IllegalArgumentException e) {
      System.err.println(e.getMessage());
      System.exit(2);
      return;
    }
    benchmarks.run();
  }

  private void run() throws IOException, InterruptedException {
    Path logs = Files.createTempDirectory(Path.of("benchmarks/target").toAbsolutePath(), "run");
    System.out.print(Results.HEADER);
    for (BenchmarkRow row : BenchmarkRow.ALL) {
      if (chosen.contains(row.name())) {
        results.put(row, measure(row, logs));
        System.out.print(requireNonNull(results.get(row)).lines());
      }
    }
    if (chosen.contains(CheckpointCost.ROW)) {
      System.out.print(CheckpointCost.compare(logs));
    }
  }

  /** The systems take turns, so that a slow minute of the machine does not fall on one alone. */
  private Results measure(BenchmarkRow row, Path logs) throws IOException, InterruptedException {
    Measurement.Setup setup =
        row.equals(BenchmarkRow.START)
            ? new Measurement.Setup(row.workload(), 0, Duration.ZERO, Duration.ZERO, false)
            : new Measurement.Setup(
                row.workload(),
                rate(row),
                FIXED_WARM_UPS.getOrDefault(row, seconds("--warm-up")),
                seconds("--measure"),
                row.metrics().contains(Metric.HEAP));
    List<Platform> platforms =
        new ArrayList<>(baseline.isPresent() ? row.platformsWithBaselines() : row.platforms());
    platforms.removeAll(leftOut);
    Results measured = new Results(row);
    for (int run = 1; run <= requireNonNull(options.get("--runs")); run++) {
      for (Platform listed : platforms) {
        Platform platform = listed == Platform.STORM_SAME_JVM ? measured.stormForSameJvm() : listed;
        if (leftOut.contains(platform)) {
          continue;
        }
        Path folder = logs.resolve(row.name() + "-" + platform + "-" + run);
        Measurement measurement = Measurement.run(platform, setup, folder, baseline);
        if (platform.isLandfall() && measurement.miscount().isPresent()) {
          throw new IllegalStateException(
              measurement.miscount().get() + " See the logs in " + folder);
        }
        measured.add(platform, measurement);
        System.err.printf(
            "%s, run %d, %s: %s %s%n",
            row.name(),
            run,
            platform.title(),
            row.metrics().stream().map(metric -> "%.3g".formatted(metric.of(measurement))).toList(),
            measurement.miscount().orElse(""));
      }
    }
    return measured;
  }

  private long rate(BenchmarkRow row) {
    if (row.equals(BenchmarkRow.LATENCY_HALF)) {
      double peak =
          1e6
              * requireNonNull(results.get(BenchmarkRow.WORD_COUNT))
                  .bestPeer(Metric.THROUGHPUT)
                  .orElseThrow();
      return Math.round(peak / Corpus.WORDS_PER_SENTENCE / 2);
    }
    return FIXED_RATES.getOrDefault(row, 0);
  }

  private Duration seconds(String option) {
    return Duration.ofSeconds(requireNonNull(options.get(option)));
  }
}
