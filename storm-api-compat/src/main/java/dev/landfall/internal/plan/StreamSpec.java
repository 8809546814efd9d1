package dev.landfall.internal.plan;

import dev.landfall.internal.routing.Grouping;
import java.io.Serializable;
import java.util.List;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.utils.Utils;

/**
 * A declared stream.
 *
 * @param index the stream's number in the whole topology, which travels with each tuple
 * @param subscriptions in the order in which Storm lists their tasks in the result of {@code emit}
 */
public record StreamSpec(
    int index, String component, String id, List<String> fields, List<Subscription> subscriptions)
    implements Serializable {
  /**
   * Whether that stream carries control tuples: those of Trident or of stateful bolts, or Storm's
   * metrics.
   */
  public static boolean isControl(String streamId) {
    return streamId.startsWith("$") || Utils.isSystemId(streamId);
  }

  public GlobalStreamId globalId() {
    return new GlobalStreamId(component, id);
  }

  /** One bolt's interest in a stream. */
  public record Subscription(String bolt, Grouping grouping) implements Serializable {}
}
