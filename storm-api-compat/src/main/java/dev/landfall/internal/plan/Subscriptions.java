package dev.landfall.internal.plan;

import dev.landfall.internal.routing.Grouping;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.storm.daemon.StormCommon;
import org.apache.storm.generated.Bolt;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.generated.InvalidTopologyException;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.StreamInfo;
import org.apache.storm.utils.Utils;
import org.apache.storm.utils.WrappedInvalidTopologyException;

/** Refuses the subscriptions that Storm refuses, with a message that also gives the remedy. */
final class Subscriptions {
  private Subscriptions() {}

  static void check(StormTopology topology) throws InvalidTopologyException {
    Map<String, Object> components = new TreeMap<>(StormCommon.allComponents(topology));
    for (Map.Entry<String, Bolt> bolt : topology.get_bolts().entrySet()) {
      for (var input : bolt.getValue().get_common().get_inputs().entrySet()) {
        check(bolt.getKey(), input.getKey(), Grouping.of(input.getValue()), components);
      }
    }
  }

  private static void check(
      String bolt, GlobalStreamId input, Grouping grouping, Map<String, Object> components)
      throws InvalidTopologyException {
    String sourceId = input.get_componentId();
    if (Utils.isSystemId(sourceId) || Utils.isSystemId(input.get_streamId())) {
      return; // Storm adds these later, and checks them itself.
    }
    Object source = components.get(sourceId);
    if (source == null) {
      throw new WrappedInvalidTopologyException(
          "Bolt \"%s\" subscribes from non-existent component \"%s\". Subscribe to one of %s."
              .formatted(bolt, sourceId, components.keySet()));
    }
    Map<String, StreamInfo> streams = StormCommon.getComponentCommon(source).get_streams();
    StreamInfo stream = streams.get(input.get_streamId());
    if (stream == null) {
      throw new WrappedInvalidTopologyException(
          "Bolt \"%s\" subscribes from non-existent stream \"%s\" of \"%s\", which declares %s. Subscribe to a declared stream, or declare this one in declareOutputFields."
              .formatted(bolt, input.get_streamId(), sourceId, new TreeSet<>(streams.keySet())));
    }
    if (grouping instanceof Grouping.ByFields byFields) {
      for (String field : byFields.fields()) {
        if (streams.values().stream().noneMatch(any -> any.get_output_fields().contains(field))) {
          throw new UnknownField(
              bolt, Grouping.ByFields.unknownField(bolt, input, field, stream.get_output_fields()));
        }
      }
    }
  }
}
