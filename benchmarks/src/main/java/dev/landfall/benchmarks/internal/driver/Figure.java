package dev.landfall.benchmarks.internal.driver;

/** A number that a trial gives. */
enum Figure {
  THROUGHPUT("M tuples/s"),
  RATE("tuples/s"),
  HEAP("MB of live heap"),
  CORES("cores"),
  P50("p50, ms"),
  P99("p99, ms"),
  START("s to the first tuple");

  final String unit;

  Figure(String unit) {
    this.unit = unit;
  }

  double of(Trial trial) {
    return switch (this) {
      case THROUGHPUT -> trial.perSecond() / 1e6;
      case RATE -> trial.perSecond();
      case HEAP -> (double) trial.liveBytes() / 1e6;
      case CORES -> trial.cores();
      case P50 -> trial.p50Millis();
      case P99 -> trial.p99Millis();
      case START -> trial.secondsToFirstTuple();
    };
  }

  double better(double one, double other) {
    return this == THROUGHPUT || this == RATE ? Math.max(one, other) : Math.min(one, other);
  }
}
