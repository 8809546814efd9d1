package dev.landfall.benchmarks.internal.driver;

import static dev.landfall.benchmarks.internal.platform.Platform.BEAM;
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
record Row(String name, Workload workload, List<Figure> figures, List<Platform> platforms) {
  static final Row WORD_COUNT =
      throughput("word-count", Workload.WORD_COUNT, STORM, STORM_TUNED, FLINK, BEAM);
  static final Row LATENCY_LOW = latency("latency-low");

  /** Its rate comes from {@link #WORD_COUNT}. */
  static final Row LATENCY_HALF = latency("latency-half");

  static final Row IDLE =
      new Row("idle", Workload.WORD_COUNT, List.of(Figure.CORES), List.of(STORM, FLINK, BEAM));

  static final Row START =
      new Row("start", Workload.WORD_COUNT, List.of(Figure.START), List.of(STORM_LOCAL, FLINK));

  static final Row ONE_MINUTE = scale("one-minute", Workload.WORD_COUNT, FLINK);
  static final Row TEN_MINUTES = scale("ten-minutes", Workload.WORD_COUNT, FLINK);

  /** Pairs of a usual size and of ten times that. */
  static final List<Row> SCALE =
      List.of(
          scale("tasks-50", Workload.TASKS_50, FLINK),
          scale("tasks-500", Workload.TASKS_500, FLINK),
          scale("pending-100k", Workload.PENDING_100K, FLINK),
          scale("pending-1m", Workload.PENDING_1M, FLINK),
          scale("tuples-1mb", Workload.TUPLES_1MB, FLINK_CLUSTER),
          scale("tuples-10mb", Workload.TUPLES_10MB, FLINK_CLUSTER),
          ONE_MINUTE,
          TEN_MINUTES);

  static final List<Row> SPEED =
      List.of(
          WORD_COUNT,
          throughput("unacked", Workload.UNACKED, STORM, STORM_TUNED, FLINK_REWRITE, FLINK),
          throughput("two-workers", Workload.TWO_WORKERS, STORM, STORM_TUNED, FLINK_CLUSTER),
          throughput("relay", Workload.RELAY, STORM, STORM_TUNED, FLINK),
          throughput("trident-small", Workload.TRIDENT_SMALL, STORM, STORM_TUNED, FLINK),
          throughput("trident-large", Workload.TRIDENT_LARGE, STORM, STORM_TUNED, FLINK),
          throughput("slow-task", Workload.SLOW_TASK, STORM, STORM_TUNED, FLINK),
          LATENCY_LOW,
          LATENCY_HALF,
          IDLE,
          START);

  static final List<Row> ALL = Stream.concat(SPEED.stream(), SCALE.stream()).toList();

  private static Row scale(String name, Workload workload, Platform landfall) {
    return new Row(
        name, workload, List.of(Figure.RATE, Figure.HEAP, Figure.START), List.of(STORM, landfall));
  }

  private static Row throughput(String name, Workload workload, Platform... platforms) {
    return new Row(name, workload, List.of(Figure.THROUGHPUT), List.of(platforms));
  }

  private static Row latency(String name) {
    return new Row(
        name,
        Workload.WORD_COUNT,
        List.of(Figure.P50, Figure.P99),
        List.of(STORM, STORM_TUNED, FLINK));
  }
}
