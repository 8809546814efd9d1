package dev.landfall.benchmarks.internal.driver;

import static dev.landfall.benchmarks.internal.platform.Platform.BEAM;
import static dev.landfall.benchmarks.internal.platform.Platform.BEAM_CLUSTER;
import static dev.landfall.benchmarks.internal.platform.Platform.FLINK;
import static dev.landfall.benchmarks.internal.platform.Platform.FLINK_CLUSTER;
import static dev.landfall.benchmarks.internal.platform.Platform.FLINK_REWRITE;
import static dev.landfall.benchmarks.internal.platform.Platform.ONE_TASK_MANAGER;
import static dev.landfall.benchmarks.internal.platform.Platform.STORM;
import static dev.landfall.benchmarks.internal.platform.Platform.STORM_LOCAL;
import static dev.landfall.benchmarks.internal.platform.Platform.STORM_SAME_JVM;
import static dev.landfall.benchmarks.internal.platform.Platform.STORM_TUNED;
import static dev.landfall.benchmarks.internal.platform.Platform.USER_CODE;

import dev.landfall.benchmarks.internal.platform.Platform;
import dev.landfall.benchmarks.internal.workload.Workload;
import java.util.List;
import java.util.stream.Stream;

/** One comparison: a workload, the systems that run it, and the figures that count. */
record BenchmarkRow(
    String name, Workload workload, List<Metric> metrics, List<Platform> platforms) {
  static final BenchmarkRow WORD_COUNT =
      throughput(
          "word-count", Workload.WORD_COUNT, USER_CODE, FLINK, BEAM, FLINK_CLUSTER, BEAM_CLUSTER);

  static final BenchmarkRow LATENCY_ONE_WORKER = latency("latency-one-worker", Workload.WORD_COUNT);
  static final BenchmarkRow LATENCY_TWO_WORKERS =
      latency("latency-two-workers", Workload.TWO_WORKERS);

  /** Its rate comes from {@link #WORD_COUNT}. */
  static final BenchmarkRow LATENCY_HALF = latency("latency-half", Workload.WORD_COUNT);

  static final BenchmarkRow IDLE =
      new BenchmarkRow(
          "idle",
          Workload.WORD_COUNT,
          List.of(Metric.CORES),
          List.of(STORM, FLINK, BEAM, FLINK_CLUSTER, BEAM_CLUSTER));

  static final BenchmarkRow START =
      new BenchmarkRow(
          "start", Workload.WORD_COUNT, List.of(Metric.START), List.of(STORM_LOCAL, FLINK));

  static final BenchmarkRow ONE_MINUTE = scale("one-minute", Workload.WORD_COUNT);
  static final BenchmarkRow TEN_MINUTES = scale("ten-minutes", Workload.WORD_COUNT);

  /** Pairs of a usual size and of ten times that. */
  static final List<BenchmarkRow> SCALE =
      List.of(
          scale("tasks-50", Workload.TASKS_50),
          scale("tasks-500", Workload.TASKS_500),
          scale("pending-100k", Workload.PENDING_100K),
          scale("pending-1m", Workload.PENDING_1M),
          largeTuples("tuples-1mb", Workload.TUPLES_1MB),
          largeTuples("tuples-10mb", Workload.TUPLES_10MB),
          ONE_MINUTE,
          TEN_MINUTES);

  static final List<BenchmarkRow> SPEED =
      List.of(
          WORD_COUNT,
          throughput("two-workers", Workload.TWO_WORKERS, FLINK_CLUSTER, BEAM_CLUSTER),
          throughput("unacked", Workload.UNACKED, FLINK_REWRITE, FLINK_CLUSTER),
          throughput("relay", Workload.RELAY, FLINK_CLUSTER),
          throughput("trident-small", Workload.TRIDENT_SMALL, FLINK_CLUSTER),
          throughput("trident-large", Workload.TRIDENT_LARGE, FLINK_CLUSTER),
          throughput("kafka", Workload.KAFKA, FLINK_CLUSTER),
          throughput("slow-task", Workload.SLOW_TASK, FLINK_CLUSTER),
          throughput("state", Workload.STATE, FLINK_CLUSTER, BEAM_CLUSTER),
          LATENCY_ONE_WORKER,
          LATENCY_TWO_WORKERS,
          LATENCY_HALF,
          IDLE,
          START);

  static final List<BenchmarkRow> ALL = Stream.concat(SPEED.stream(), SCALE.stream()).toList();

  /** Returns its systems, each Landfall right after its baseline. */
  List<Platform> platformsWithBaselines() {
    return platforms.stream()
        .flatMap(each -> Stream.concat(each.baseline().stream(), Stream.of(each)))
        .toList();
  }

  private static BenchmarkRow scale(String name, Workload workload, Platform... others) {
    return new BenchmarkRow(
        name,
        workload,
        List.of(Metric.RATE, Metric.HEAP, Metric.START),
        Stream.concat(Stream.of(STORM, FLINK_CLUSTER), Stream.of(others)).toList());
  }

  /** Tuned Storm delivers nothing here, where fewer tuples may be pending than fill its batch. */
  private static BenchmarkRow largeTuples(String name, Workload workload) {
    return scale(name, workload, STORM_SAME_JVM, FLINK, ONE_TASK_MANAGER);
  }

  private static BenchmarkRow throughput(String name, Workload workload, Platform... others) {
    return new BenchmarkRow(
        name,
        workload,
        List.of(Metric.THROUGHPUT),
        Stream.concat(Stream.of(STORM, STORM_TUNED, STORM_SAME_JVM), Stream.of(others)).toList());
  }

  /** Tuned Storm has traded its latency away. */
  private static BenchmarkRow latency(String name, Workload workload) {
    return new BenchmarkRow(
        name,
        workload,
        List.of(Metric.P50, Metric.P99),
        List.of(STORM, FLINK_CLUSTER, BEAM_CLUSTER));
  }
}
