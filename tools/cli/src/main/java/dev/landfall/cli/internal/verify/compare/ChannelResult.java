package dev.landfall.cli.internal.verify.compare;

import org.jspecify.annotations.Nullable;

/**
 * How one channel compares.
 *
 * @param precision at which it was compared
 * @param difference from the engine's run if it is {@code DIFFERENT}, and from Storm's second if it
 *     is {@code NOT_DETERMINISTIC}
 * @param reason why it is {@code NOT_COMPARED}
 */
public record ChannelResult(
    Channel channel,
    Precision precision,
    int tuplesOnStorm,
    int tuplesOnEngine,
    Result result,
    @Nullable TupleDifference difference,
    @Nullable String reason) {

  public enum Result {
    EQUAL,
    NO_TUPLES,
    DIFFERENT,
    /** Storm differs from Storm, though nothing above this channel does. */
    NOT_DETERMINISTIC,
    NOT_COMPARED
  }

  public boolean isUndecided() {
    return result == Result.NOT_DETERMINISTIC || result == Result.NOT_COMPARED;
  }
}
