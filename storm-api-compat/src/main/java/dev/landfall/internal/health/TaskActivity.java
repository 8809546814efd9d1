package dev.landfall.internal.health;

import java.io.Serializable;
import java.util.Map;

/**
 * What a task has done in the last seconds. The rates are for each second, and leave out Storm's
 * control tuples.
 *
 * @param executedFrom a bolt's rate, by sending component
 * @param latencyMillis a spout's complete latency or a bolt's execute latency, as sampled
 * @param busy and {@code backPressured} are shares of its executor's time
 */
public record TaskActivity(
    int task,
    Map<String, Double> executedFrom,
    double emitted,
    double acked,
    double failed,
    double latencyMillis,
    double busy,
    double backPressured)
    implements Serializable {
  public double executed() {
    return executedFrom.values().stream().mapToDouble(Double::doubleValue).sum();
  }
}
