package dev.landfall.cli.internal.dataflow;

import static java.util.stream.Collectors.toSet;

import dev.landfall.cli.internal.dataflow.Fact.Place;
import java.util.Set;

/**
 * What a call has done to the component's memory up to one instruction.
 *
 * @param reset the places that it has overwritten or cleared on every path, so that they hold
 *     nothing of an earlier tuple
 * @param filled the places that may hold something for a later tuple
 */
record Changes(Set<Place> reset, Set<Place> filled) {
  static final Changes NONE = new Changes(Set.of(), Set.of());

  boolean isReset(Place place) {
    return reset.stream().anyMatch(place::isWithin);
  }

  Changes resetting(Place place) {
    return new Changes(
        FlowValue.union(reset, Set.of(place)),
        filled.stream().filter(each -> !each.isWithin(place)).collect(toSet()));
  }

  Changes filling(Place place) {
    return new Changes(reset, FlowValue.union(filled, Set.of(place)));
  }

  Changes or(Changes other) {
    return equals(other)
        ? this
        : new Changes(
            reset.stream().filter(other.reset::contains).collect(toSet()),
            FlowValue.union(filled, other.filled));
  }
}
