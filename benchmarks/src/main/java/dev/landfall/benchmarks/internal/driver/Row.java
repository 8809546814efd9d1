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

  static final List<Row> ALL =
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
