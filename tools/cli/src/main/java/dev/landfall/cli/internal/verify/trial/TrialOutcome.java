package dev.landfall.cli.internal.verify.trial;

import dev.landfall.cli.internal.verify.recording.Emission;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a trial recorded, or saw delivered.
 *
 * @param sent the deliveries as their senders emitted them, before any bolt could change a value
 * @param keyedByIdentity one delivery for each fields grouping whose keys hash differently in each
 *     JVM
 * @param misrouted tuples of a fields grouping that went to another task than Storm's hash gives
 * @param leftOut the ignored values that occurred, by topology
 * @param problem why the trial was cut off, with the remedy
 * @param neverWentIdle whether the problem is only that tuples kept coming
 */
public record TrialOutcome(
    List<Emission> emissions,
    List<Delivery> sent,
    List<Delivery> deliveries,
    List<Delivery> keyedByIdentity,
    List<Misrouting> misrouted,
    List<Set<String>> leftOut,
    @Nullable String problem,
    boolean neverWentIdle)
    implements Serializable {
  public record Misrouting(Delivery found, int expectedTask) implements Serializable {}

  public static TrialOutcome failed(String problem) {
    return new TrialOutcome(
        List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), problem, false);
  }
}
