package dev.landfall.internal.executor;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import org.apache.storm.Thrift;
import org.apache.storm.generated.ComponentObject;
import org.apache.storm.generated.SpoutSpec;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.spout.ShellSpout;
import org.apache.storm.task.ShellBolt;
import org.apache.storm.utils.Utils;

/** Makes spouts and bolts from their Thrift form. */
final class Components {
  private Components() {}

  /** Returns a new copy of the component {@code id}. */
  static Object instantiate(StormTopology topology, String id, Map<String, Object> conf) {
    SpoutSpec spout = topology.get_spouts().get(id);
    ComponentObject spec =
        spout != null
            ? spout.get_spout_object()
            : requireNonNull(topology.get_bolts().get(id)).get_bolt_object();
    return switch (spec.getSetField()) {
      // A copy, because reading a Thrift field of bytes moves its buffer.
      case SERIALIZED_JAVA -> {
        Object component = Utils.getSetComponentObject(spec.deepCopy());
        yield KafkaResume.isWanted(conf, id) ? KafkaResume.applyTo(component) : component;
      }
      case JAVA_OBJECT -> Thrift.instantiateJavaObject(spec.get_java_object());
      case SHELL ->
          spout != null ? new ShellSpout(spec.get_shell()) : new ShellBolt(spec.get_shell());
    };
  }
}
