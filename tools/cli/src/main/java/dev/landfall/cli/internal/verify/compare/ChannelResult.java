package dev.landfall.cli.internal.verify.compare;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of comparing one channel, which is one row of the report.
 *
 * @param precision how closely the channel was compared
 * @param difference the difference to the engine's run if the result is {@code DIFFERENT}, and to
 *     Storm's second run if it is {@code NOT_DETERMINISTIC}
 * @param fields the fields in which those two runs differ, or for a row that is not compared, the
 *     two runs on Storm
 * @param reason why the result is {@code NOT_COMPARED}
 */
public record ChannelResult(
    Channel channel,
    Precision precision,
    int tuplesOnStorm,
    int tuplesOnEngine,
    Result result,
    @Nullable TupleDifference difference,
    List<FieldDifference> fields,
    @Nullable String reason) {

  public enum Result {
    EQUAL,
    NO_TUPLES,
    DIFFERENT,
    /** Two runs on Storm differ here, though in no channel upstream. */
    NOT_DETERMINISTIC,
    NOT_COMPARED
  }

  public boolean isUndecided() {
    return result == Result.NOT_DETERMINISTIC || result == Result.NOT_COMPARED;
  }
}
