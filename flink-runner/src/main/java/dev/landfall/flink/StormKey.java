package dev.landfall.flink;

import java.util.List;

/**
 * The key of a stream from {@link StormGroupings#fields}. Two keys are equal if their values are,
 * arrays by content, so keyed state is kept for each value as usual. Only Landfall implements it.
 */
public interface StormKey {
  /** Returns the key's values, in the order in which the grouping names them. */
  List<Object> values();
}
