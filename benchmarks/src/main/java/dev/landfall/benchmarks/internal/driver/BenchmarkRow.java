package dev.landfall.benchmarks.internal.driver;

import static dev.landfall.benchmarks.internal.platform.Platform.BEAM;
import static dev.landfall.benchmarks.internal.platform.Platform.BEAM_CLUSTER;
import static dev.landfall.benchmarks.internal.platform.Platform.FLINK;
import static dev.landfall.benchmarks.internal.platform.Platform.FLINK_CLUSTER;
import static dev.landfall.benchmarks.internal.platform.Platform.FLINK_REWRITE;
import static dev.landfall.benchmarks.internal.platform.Platform.STORM;
import static dev.landfall.benchmarks.internal.platform.Platform.STORM_LOCAL;
import static dev.landfall.benchmarks.internal.platform.Platform.STORM_TUNED;

import dev.landfall.benchmarks.internal.platform.Platform;
import dev.landfall.benchmarks.internal.workload.Workload;
import java.util.List;
import java.util.stream.Stream;

/** One comparison: a workload, the systems that run it, and the figures that count. */
record BenchmarkRow(
    String name, Workload workload, List<Metric> metrics, List<Platform> platforms) {
  static final BenchmarkRow WORD_COUNT =
      throughput("word-count", Workload.WORD_COUNT, STORM, STORM_TUNED, FLINK, BEAM);
  static final BenchmarkRow LATENCY_LOW =
      latency("latency-low", Workload.WORD_COUNT, STORM, STORM_TUNED, FLINK);
  static final BenchmarkRow LATENCY_ONE_WORKER =
      latency("latency-one-worker", Workload.WORD_COUNT, STORM, FLINK_CLUSTER, BEAM_CLUSTER);
  static final BenchmarkRow LATENCY_TWO_WORKERS =
      latency("latency-two-workers", Workload.TWO_WORKERS, STORM, FLINK_CLUSTER, BEAM_CLUSTER);

  /** Its rate comes from {@link #WORD_COUNT}. */
  static final BenchmarkRow LATENCY_HALF =
      latency("latency-half", Workload.WORD_COUNT, STORM, STORM_TUNED, FLINK);

  static final BenchmarkRow IDLE =
      new BenchmarkRow(
          "idle", Workload.WORD_COUNT, List.of(Metric.CORES), List.of(STORM, FLINK, BEAM));

  static final BenchmarkRow START =
      new BenchmarkRow(
          "start", Workload.WORD_COUNT, List.of(Metric.START), List.of(STORM_LOCAL, FLINK));

  static final BenchmarkRow ONE_MINUTE = scale("one-minute", Workload.WORD_COUNT, FLINK);
  static final BenchmarkRow TEN_MINUTES = scale("ten-minutes", Workload.WORD_COUNT, FLINK);

  /** Pairs of a usual size and of ten times that. */
  static final List<BenchmarkRow> SCALE =
      List.of(
          scale("tasks-50", Workload.TASKS_50, FLINK),
          scale("tasks-500", Workload.TASKS_500, FLINK),
          scale("pending-100k", Workload.PENDING_100K, FLINK),
          scale("pending-1m", Workload.PENDING_1M, FLINK),
          scale("tuples-1mb", Workload.TUPLES_1MB, FLINK_CLUSTER),
          scale("tuples-10mb", Workload.TUPLES_10MB, FLINK_CLUSTER),
          ONE_MINUTE,
          TEN_MINUTES);

  static final List<BenchmarkRow> SPEED =
      List.of(
          WORD_COUNT,
          throughput("unacked", Workload.UNACKED, STORM, STORM_TUNED, FLINK_REWRITE, FLINK),
          throughput(
              "one-worker", Workload.WORD_COUNT, STORM, STORM_TUNED, FLINK_CLUSTER, BEAM_CLUSTER),
          throughput(
              "two-workers", Workload.TWO_WORKERS, STORM, STORM_TUNED, FLINK_CLUSTER, BEAM_CLUSTER),
          throughput("relay", Workload.RELAY, STORM, STORM_TUNED, FLINK),
          throughput("trident-small", Workload.TRIDENT_SMALL, STORM, STORM_TUNED, FLINK),
          throughput("trident-large", Workload.TRIDENT_LARGE, STORM, STORM_TUNED, FLINK),
          throughput("slow-task", Workload.SLOW_TASK, STORM, STORM_TUNED, FLINK),
          throughput("state", Workload.STATE, STORM, STORM_TUNED, FLINK_CLUSTER, BEAM_CLUSTER),
          LATENCY_LOW,
          LATENCY_HALF,
          LATENCY_ONE_WORKER,
          LATENCY_TWO_WORKERS,
          IDLE,
          START);

  static final List<BenchmarkRow> ALL = Stream.concat(SPEED.stream(), SCALE.stream()).toList();

  /** Returns its systems, each of Landfall's clusters right after its baseline. */
  List<Platform> platformsWithBaselines() {
    return platforms.stream()
        .flatMap(each -> Stream.concat(each.baseline().stream(), Stream.of(each)))
        .toList();
  }

  private static BenchmarkRow scale(String name, Workload workload, Platform landfall) {
    return new BenchmarkRow(
        name, workload, List.of(Metric.RATE, Metric.HEAP, Metric.START), List.of(STORM, landfall));
  }

  private static BenchmarkRow throughput(String name, Workload workload, Platform... platforms) {
    return new BenchmarkRow(name, workload, List.of(Metric.THROUGHPUT), List.of(platforms));
  }

  private static BenchmarkRow latency(String name, Workload workload, Platform... platforms) {
    return new BenchmarkRow(name, workload, List.of(Metric.P50, Metric.P99), List.of(platforms));
  }
}
