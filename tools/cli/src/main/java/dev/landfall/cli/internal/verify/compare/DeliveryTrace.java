package dev.landfall.cli.internal.verify.compare;

import dev.landfall.cli.internal.verify.trial.Delivery;
import dev.landfall.cli.internal.verify.trial.TrialOutcome;
import dev.landfall.cli.internal.verify.trial.ValueText;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One topology's deliveries in one run, by channel. */
public final class DeliveryTrace {
  private final Map<List<String>, List<Delivery>> sent;
  private final Map<List<String>, List<Delivery>> executed;
  private final Set<List<String>> keyedByIdentity;
  private final List<TrialOutcome.Misrouting> misrouted;
  private final boolean neverWentIdle;

  public DeliveryTrace(TrialOutcome outcome, int topology) {
    sent = byChannel(outcome.sent(), topology);
    executed = byChannel(outcome.deliveries(), topology);
    keyedByIdentity = byChannel(outcome.keyedByIdentity(), topology).keySet();
    misrouted =
        outcome.misrouted().stream().filter(each -> each.found().topology() == topology).toList();
    neverWentIdle = outcome.neverWentIdle();
  }

  int size(Channel channel) {
    return on(executed, channel).size();
  }

  /** Compares the tuples as they were emitted, and then as they arrived. */
  Optional<TupleDifference> differenceOf(
      DeliveryTrace other, Channel channel, Precision precision) {
    return TupleDifference.between(on(sent, channel), on(other.sent, channel), precision)
        .or(
            () ->
                TupleDifference.between(
                    on(executed, channel), on(other.executed, channel), precision));
  }

  List<FieldDifference> fieldsThatDiffer(DeliveryTrace other, Channel channel) {
    if (differenceOf(other, channel, Precision.TOTALS).isEmpty()) {
      return List.of();
    }
    List<FieldDifference> asSent =
        FieldDifference.between(on(sent, channel), on(other.sent, channel));
    return asSent.isEmpty()
        ? FieldDifference.between(on(executed, channel), on(other.executed, channel))
        : asSent;
  }

  /** Whether the two runs have the same tuples on that channel, but at other tasks. */
  public boolean differsOnlyInTasks(DeliveryTrace other, Channel channel) {
    return differenceOf(other, channel, Precision.BY_TASK).isPresent()
        && differenceOf(other, channel, Precision.TOTALS).isEmpty();
  }

  /**
   * Returns a tuple that went to another task than Storm's hash of its key gives, or than its emit
   * has named.
   */
  Optional<TupleDifference> misrouting(Channel channel) {
    return misrouted.stream()
        .filter(each -> Channel.keyOf(each.found()).equals(channel.key()))
        .findFirst()
        .map(
            each ->
                new TupleDifference(
                    TupleDifference.Kind.MISROUTED,
                    each.found().atTask(each.expectedTask()),
                    each.found()))
        .or(
            () ->
                TupleDifference.between(on(sent, channel), on(executed, channel), Precision.BY_TASK)
                    .filter(each -> each.kind() == TupleDifference.Kind.MISROUTED));
  }

  /** Returns the text of a tuple that could not be read whole. */
  Optional<String> opaque(Channel channel) {
    return Stream.concat(on(sent, channel).stream(), on(executed, channel).stream())
        .map(Delivery::values)
        .filter(ValueText::isOpaque)
        .findFirst();
  }

  boolean isKeyedByIdentity(Channel channel) {
    return keyedByIdentity.contains(channel.key());
  }

  /** Whether the run was cut off while tuples still came. */
  boolean neverWentIdle() {
    return neverWentIdle;
  }

  private static Map<List<String>, List<Delivery>> byChannel(List<Delivery> all, int topology) {
    return all.stream()
        .filter(each -> each.topology() == topology)
        .collect(Collectors.groupingBy(Channel::keyOf));
  }

  private static List<Delivery> on(Map<List<String>, List<Delivery>> channels, Channel channel) {
    return channels.getOrDefault(channel.key(), List.of());
  }
}
