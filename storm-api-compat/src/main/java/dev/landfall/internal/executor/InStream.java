package dev.landfall.internal.executor;

import dev.landfall.internal.metrics.Counts;
import org.apache.storm.tuple.Tuple;

/** What all tuples of one stream have in common at one receiving task. */
record InStream(String component, String id, Counts counts) {
  boolean carries(Tuple tuple) {
    return component.equals(tuple.getSourceComponent()) && id.equals(tuple.getSourceStreamId());
  }
}
