package dev.landfall.internal.plan;

import dev.landfall.internal.routing.Grouping;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Collectors;

/**
 * All subscriptions of one component to another. They share one ordered channel, because Storm
 * keeps the order between two tasks across streams.
 *
 * @param isFeedback whether the edge closes a cycle, and so travels on the feedback channel
 */
public record Edge(int index, String from, String to, List<Grouping> groupings, boolean isFeedback)
    implements Serializable {

  /** Whether the edge has a single subscription, of that type. */
  public boolean isOnly(Class<? extends Grouping> type) {
    return groupings.size() == 1 && type.isInstance(groupings.get(0));
  }

  /** Whether the sender hands over one batch for all tasks, which the engine copies. */
  public boolean isBroadcast() {
    return !isFeedback && isOnly(Grouping.All.class);
  }

  /** The groupings' names, such as {@code fields} or {@code direct+shuffle}. */
  public String groupingName() {
    return groupings.stream()
        .map(Grouping::name)
        .distinct()
        .sorted()
        .collect(Collectors.joining("+"));
  }
}
