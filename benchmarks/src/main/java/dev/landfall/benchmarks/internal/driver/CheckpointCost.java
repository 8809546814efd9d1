package dev.landfall.benchmarks.internal.driver;

import dev.landfall.benchmarks.internal.platform.Platform;
import dev.landfall.benchmarks.internal.platform.RunProcesses;
import dev.landfall.benchmarks.internal.workload.SharedCounters;
import dev.landfall.benchmarks.internal.workload.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What Flink's checkpoints cost for each of Storm's commits, on average, so that compactions count
 * too.
 */
record CheckpointCost(double millis, double megabytes) {
  static final String ROW = "state-size";

  /** By then RocksDB has merged the runs that have filled the state. */
  private static final int WARM_UP_COMMITS = 70;

  /** A whole cycle of the large state's merges, which ends with one of all its files. */
  private static final int COMMITS = 160;

  private static final Pattern COMPLETED =
      Pattern.compile(
          "\"id\":(\\d+),\"status\":\"COMPLETED\".*?\"checkpointed_size\":(\\d+).*?\"end_to_end_duration\":(\\d+)");

  /** Returns the table's lines for the same changes among a million keys and among ten million. */
  static String compare(Path logs) throws IOException, InterruptedException {
    CheckpointCost small = measure(Workload.STATE_1M, logs);
    CheckpointCost large = measure(Workload.STATE_10M, logs);
    return lines("ms", small.millis, large.millis) + lines("MB", small.megabytes, large.megabytes);
  }

  private static String lines(String unit, double small, double large) {
    String line =
        "| "
            + ROW
            + " | "
            + unit
            + " of checkpoints for each commit | %s keys | %.3g | - | %.2f | - |\n";
    return String.format(
        Locale.ROOT, line + line, "A million", small, 1.0, "Ten million", large, large / small);
  }

  private static CheckpointCost measure(Workload workload, Path logs)
      throws IOException, InterruptedException {
    try (RunProcesses run =
        new RunProcesses(logs.resolve(ROW + "-" + workload), Optional.empty())) {
      Path file = run.path("counters");
      SharedCounters commits = new SharedCounters(file.toString());
      Platform.FLINK_CLUSTER.start(run, workload, file, 1);
      awaitCount(run, commits, WARM_UP_COMMITS);
      Set<Long> earlier = completed(run).keySet();
      awaitCount(run, commits, WARM_UP_COMMITS + COMMITS);
      Map<Long, CheckpointCost> all = completed(run);
      all.keySet().removeAll(earlier);
      return new CheckpointCost(
          all.values().stream().mapToDouble(CheckpointCost::millis).sum() / COMMITS,
          all.values().stream().mapToDouble(CheckpointCost::megabytes).sum() / COMMITS);
    }
  }

  private static void awaitCount(RunProcesses run, SharedCounters commits, int count)
      throws InterruptedException {
    for (long seen = commits.counted(); seen < count; seen = commits.counted()) {
      long before = seen;
      run.await("the next commit", () -> commits.counted() > before);
    }
  }

  private static Map<Long, CheckpointCost> completed(RunProcesses run) throws IOException {
    String job = run.askFlink("/jobs").replaceFirst(".*\"id\":\"(\\w+).*", "$1");
    Map<Long, CheckpointCost> byId = new HashMap<>();
    COMPLETED
        .matcher(run.askFlink("/jobs/" + job + "/checkpoints"))
        .results()
        .forEach(
            found ->
                byId.put(
                    Long.parseLong(found.group(1)),
                    new CheckpointCost(
                        Long.parseLong(found.group(3)),
                        (double) Long.parseLong(found.group(2)) / 1e6)));
    return byId;
  }
}
