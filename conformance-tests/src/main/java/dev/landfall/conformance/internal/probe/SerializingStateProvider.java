package dev.landfall.conformance.internal.probe;

import java.util.Map;
import org.apache.storm.state.DefaultStateSerializer;
import org.apache.storm.state.InMemoryKeyValueState;
import org.apache.storm.state.State;
import org.apache.storm.state.StateProvider;
import org.apache.storm.task.TopologyContext;

/**
 * Keeps state in memory, but passes each value through Storm's {@link DefaultStateSerializer} as
 * storm-redis does.
 */
public final class SerializingStateProvider implements StateProvider {
  @Override
  public State newState(String namespace, Map<String, Object> conf, TopologyContext context) {
    var serializer = new DefaultStateSerializer<Object>(conf, context);
    return new InMemoryKeyValueState<Object, Object>() {
      @Override
      public void put(Object key, Object value) {
        super.put(key, serializer.deserialize(serializer.serialize(value)));
      }
    };
  }
}
