package dev.landfall.benchmarks.internal.driver;

/** A number that a measurement gives. */
enum Metric {
  THROUGHPUT("M tuples/s"),
  RATE("tuples/s"),
  HEAP("MB of live heap"),
  CORES("cores"),
  P50("p50, ms"),
  P99("p99, ms"),
  START("s to the first tuple");

  final String unit;

  Metric(String unit) {
    this.unit = unit;
  }

  double of(Measurement measurement) {
    return switch (this) {
      case THROUGHPUT -> measurement.perSecond() / 1e6;
      case RATE -> measurement.perSecond();
      case HEAP -> (double) measurement.liveBytes() / 1e6;
      case CORES -> measurement.cores();
      case P50 -> measurement.p50Millis();
      case P99 -> measurement.p99Millis();
      case START -> measurement.secondsToFirstTuple();
    };
  }

  double better(double one, double other) {
    return this == THROUGHPUT || this == RATE ? Math.max(one, other) : Math.min(one, other);
  }
}
