package dev.landfall.cli.internal.explain;

import dev.landfall.internal.plan.StreamSpec;
import dev.landfall.internal.routing.Grouping;
import java.util.Optional;
import org.apache.storm.trident.partition.GlobalGrouping;

/** One stream of an edge, with the grouping by which the receiver subscribes to it. */
record ExplainedSubscription(StreamSpec stream, Grouping grouping) {
  boolean isControl() {
    return StreamSpec.isControl(stream.id());
  }

  /**
   * Whether the grouping sends every tuple to one task on purpose, as Storm's and Trident's global
   * groupings do.
   */
  boolean isGlobal() {
    return grouping instanceof Grouping.Global
        || customClass().equals(Optional.of(GlobalGrouping.class.getName()));
  }

  Optional<String> customClass() {
    return grouping instanceof Grouping.Custom custom && !custom.isPartialKey()
        ? custom.className()
        : Optional.empty();
  }

  /** Such as {@code shuffle}, {@code fields(user, day)} or {@code custom(ByRegion)}. */
  String groupingText() {
    Optional<String> detail =
        grouping instanceof Grouping.ByFields byFields
            ? Optional.of(String.join(", ", byFields.fields()))
            : customClass().map(name -> name.substring(name.lastIndexOf('.') + 1));
    return grouping.name() + detail.map(text -> "(" + text + ")").orElse("");
  }
}
