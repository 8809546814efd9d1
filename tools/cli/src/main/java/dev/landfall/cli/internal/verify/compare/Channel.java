package dev.landfall.cli.internal.verify.compare;

import dev.landfall.cli.internal.verify.trial.Delivery;
import java.util.List;

/**
 * One stream on its way to one bolt. If {@code to} is empty, the stream has no subscriber, or
 * stands for a spout's acks and fails, or its DRPC results.
 *
 * @param precision the closest comparison that this grouping and those upstream allow
 * @param isClocked whether the sender gets ticks or has a window of time
 */
public record Channel(
    String from,
    String stream,
    String to,
    String grouping,
    Precision precision,
    boolean isClocked) {

  static List<String> keyOf(Delivery delivery) {
    return List.of(delivery.from(), delivery.stream(), delivery.to());
  }

  public List<String> key() {
    return List.of(from, stream, to);
  }

  public boolean isOutcomes() {
    return stream.equals(Delivery.OUTCOMES) || isResults();
  }

  public boolean isResults() {
    return stream.equals(Delivery.RESULTS);
  }
}
