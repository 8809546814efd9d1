package dev.landfall.cli.internal.verify.compare;

import dev.landfall.cli.internal.verify.compare.ChannelResult.Result;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Compares one engine's run of a topology with Storm's. */
public final class Comparison {
  private final DeliveryTrace storm;
  private final DeliveryTrace again;
  private final DeliveryTrace engine;

  /** For each component whose input is undecided, the component that made it so. */
  private final Map<String, String> causes = new HashMap<>();

  private Comparison(DeliveryTrace storm, DeliveryTrace again, DeliveryTrace engine) {
    this.storm = storm;
    this.again = again;
    this.engine = engine;
  }

  /**
   * Returns a row for each channel that is worth one.
   *
   * @param channels with causes before their effects
   * @param again a second run on Storm, or the first if there was none
   */
  public static List<ChannelResult> of(
      List<Channel> channels, DeliveryTrace storm, DeliveryTrace again, DeliveryTrace engine) {
    Comparison comparison = new Comparison(storm, again, engine);
    List<ChannelResult> rows = new ArrayList<>();
    for (Channel channel : channels) {
      ChannelResult row = comparison.compare(channel);
      comparison.passOn(row);
      // Most components declare streams that they never use, and not all spouts ask for acks.
      if (row.result() != Result.NO_TUPLES || !channel.to().isEmpty()) {
        rows.add(row);
      }
    }
    return rows;
  }

  private void passOn(ChannelResult row) {
    Channel channel = row.channel();
    String cause = causes.get(channel.from());
    if (cause != null || row.isUndecided()) {
      causes.putIfAbsent(channel.to(), cause != null ? cause : channel.from());
    }
  }

  private ChannelResult compare(Channel channel) {
    Precision precision = channel.precision();
    // A component with threads of its own may keep no order, and be the same in all else.
    if (precision == Precision.IN_ORDER
        && storm.differenceOf(again, channel, precision).isPresent()) {
      precision = Precision.BY_TASK;
    }
    TupleDifference onStorm = storm.differenceOf(again, channel, precision).orElse(null);
    TupleDifference onEngine = storm.differenceOf(engine, channel, precision).orElse(null);
    String cause =
        channel.isOutcomes()
            ? causes.values().stream().sorted().findFirst().orElse(null)
            : causes.get(channel.from());

    Optional<String> opaque = storm.opaque(channel);
    // A key that changes after its emit also seems misrouted, and then on Storm too.
    Optional<TupleDifference> misrouted =
        engine.misrouting(channel).filter(unused -> storm.misrouting(channel).isEmpty());
    if (misrouted.isPresent()) {
      return row(channel, precision, Result.DIFFERENT, misrouted.get());
    } else if (opaque.isPresent()) {
      return undecided(
          channel,
          "a value in %s has no content that can be read. Emit its content in its place, or leave its field out with --ignore."
              .formatted(opaque.get().substring(1)));
    } else if (onStorm == null && onEngine == null) {
      return row(
          channel, precision, storm.size(channel) == 0 ? Result.NO_TUPLES : Result.EQUAL, null);
    } else if (cause != null) {
      return undecided(channel, "it depends on what \"" + cause + "\" emits.");
    } else if (storm.isKeyedByIdentity(channel)
        && storm.differenceOf(engine, channel, Precision.TOTALS).isEmpty()) {
      return undecided(
          channel,
          "its totals are equal, but its key holds an enum, or an object without hashCode, which each JVM sends to another task. Storm's workers disagree too. Group by its name.");
    } else if (onStorm != null) {
      return row(channel, precision, Result.NOT_DETERMINISTIC, onStorm);
    } else if (onEngine != null
        && onEngine.kind() != TupleDifference.Kind.MISROUTED
        && isTimed(channel)) {
      return undecided(
          channel,
          "it differs, but what \"" + channel.from() + "\" emits may depend on the clock.");
    }
    return row(channel, precision, Result.DIFFERENT, onEngine);
  }

  private boolean isTimed(Channel channel) {
    return channel.isClocked() || storm.neverWentIdle();
  }

  private ChannelResult row(
      Channel channel, Precision precision, Result result, @Nullable TupleDifference difference) {
    return new ChannelResult(
        channel,
        precision,
        storm.size(channel),
        engine.size(channel),
        result,
        difference,
        difference == null || difference.kind() != TupleDifference.Kind.CHANGED
            ? List.of()
            : storm.fieldsThatDiffer(result == Result.DIFFERENT ? engine : again, channel),
        null);
  }

  private ChannelResult undecided(Channel channel, String reason) {
    return new ChannelResult(
        channel,
        channel.precision(),
        storm.size(channel),
        engine.size(channel),
        Result.NOT_COMPARED,
        null,
        storm.fieldsThatDiffer(again, channel),
        reason);
  }
}
