package dev.landfall.cli.internal.dataflow;

import dev.landfall.cli.internal.dataflow.Fact.Place;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How a bolt uses each place, from which follows whether that is state. */
final class MemoryUse {
  /** What a change puts into a place. */
  enum Content {
    /** A number that follows from the one before, whatever the tuple holds. */
    COUNT,
    /** Such a number, under a key from the tuple. */
    COUNT_BY_KEY,
    DATA,
    /** The tuple itself, which its spout replays unless it is acked. */
    TUPLE,
    ACKED_TUPLE
  }

  private static final Pattern CACHE = Pattern.compile("(?i)cache|memo(?!ry)");

  private static final Pattern OF_LIFECYCLE =
      Pattern.compile("(?i)connect|init|ready|clos|running|dirty|flush");

  private final Map<Place, Set<Fact>> constants = new HashMap<>();
  private final Map<Place, Content> contents = new HashMap<>();
  private final Set<Place> carried = new HashSet<>();
  private final Set<Place> published = new HashSet<>();
  private final Set<Place> cleared = new HashSet<>();

  void change(Place place, Content content) {
    contents.merge(place, content, BinaryOperator.maxBy(Comparator.naturalOrder()));
  }

  /** Notes that what an earlier tuple has left in these sources is used. */
  void read(Set<Fact> sources) {
    placesIn(sources).forEach(carried::add);
  }

  /** Notes that it is emitted, or handed to a library. */
  void publish(Set<Fact> sources) {
    placesIn(sources).forEach(published::add);
  }

  /**
   * Returns whether the place is a flag: one that gets several constants, by which the bolt
   * remembers what it has seen.
   */
  boolean assign(Place place, FlowValue value) {
    Set<Fact> seen = constants.computeIfAbsent(place, unused -> new HashSet<>());
    value.constant().filter(Integer.class::isInstance).map(Fact.Constant::new).ifPresent(seen::add);
    value.all(Place.class).stream()
        .filter(each -> each.toString().matches("[A-Z_]+"))
        .forEach(seen::add);
    if (seen.size() < 2
        || place.fields().size() > 1
        || OF_LIFECYCLE.matcher(place.toString()).find()) {
      return false;
    }
    change(place, Content.DATA);
    return true;
  }

  boolean holdsData(Place place) {
    return contents.get(place) == Content.DATA;
  }

  void ackKeptTuple(Place place) {
    contents.replace(place, Content.TUPLE, Content.ACKED_TUPLE);
  }

  void clear(Place place) {
    cleared.add(place);
  }

  /**
   * Returns the places that hold state.
   *
   * @param filled those that a call may leave filled
   * @param acksAtOnce whether each tuple is acked when the call returns
   */
  List<String> state(Set<Place> filled, String boltClass, boolean acksAtOnce) {
    List<Place> buffers =
        filled.stream().filter(each -> !acksAtOnce && contents.get(each) == Content.TUPLE).toList();
    List<Place> state =
        filled.stream()
            .filter(place -> !place.fields().isEmpty() && !CACHE.matcher(place.toString()).find())
            .filter(place -> isAmong(place, carried))
            .filter(
                place ->
                    !isAmong(place, buffers) && (buffers.isEmpty() || !cleared.contains(place)))
            .filter(place -> isAmong(place, published) || !onlyCounts(place, boltClass))
            .toList();
    return state.stream()
        .filter(
            place ->
                state.stream().noneMatch(other -> !other.equals(place) && place.isWithin(other)))
        .map(Place::toString)
        .distinct()
        .sorted()
        .toList();
  }

  private boolean onlyCounts(Place place, String boltClass) {
    Content content = contents.get(place);
    return content == Content.COUNT
        || (content == Content.COUNT_BY_KEY
            && place.fields().size() == 1
            && !place.owner().equals(boltClass));
  }

  private static boolean isAmong(Place place, Collection<Place> places) {
    return places.stream().anyMatch(each -> each.isWithin(place));
  }

  private static Stream<Place> placesIn(Set<Fact> sources) {
    return sources.stream().filter(Place.class::isInstance).map(Place.class::cast);
  }
}
