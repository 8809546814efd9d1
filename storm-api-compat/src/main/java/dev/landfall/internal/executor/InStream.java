package dev.landfall.internal.executor;

import dev.landfall.internal.stats.Counts;
import org.apache.storm.task.GeneralTopologyContext;
import org.apache.storm.tuple.Fields;

/** What all tuples of one stream have in common at one receiving task. */
record InStream(
    GeneralTopologyContext context, String component, String id, Fields fields, Counts counts) {
  InStream(GeneralTopologyContext context, String component, String id, Counts counts) {
    this(context, component, id, context.getComponentOutputFields(component, id), counts);
  }
}
