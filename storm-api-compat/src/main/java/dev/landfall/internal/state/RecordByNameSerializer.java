package dev.landfall.internal.state;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.shade.com.google.common.base.Defaults;

/** Writes a record's components by their names, so that a later build may add and remove some. */
final class RecordByNameSerializer extends Serializer<Object> {
  private final List<RecordComponent> components;

  RecordByNameSerializer(Class<?> type) {
    components = List.of(type.getRecordComponents());
    components.forEach(component -> component.getAccessor().setAccessible(true));
  }

  @Override
  public void write(Kryo kryo, Output output, Object record) {
    output.writeVarInt(components.size(), true);
    for (RecordComponent component : components) {
      output.writeString(component.getName());
      try {
        kryo.writeClassAndObject(output, component.getAccessor().invoke(record));
      } catch (ReflectiveOperationException e) {
        throw new KryoException(e);
      }
    }
  }

  @Override
  public Object read(Kryo kryo, Input input, Class<?> type) {
    Map<String, Object> stored = new HashMap<>();
    for (int left = input.readVarInt(true); left > 0; left--) {
      stored.put(input.readString(), kryo.readClassAndObject(input));
    }
    try {
      Constructor<?> constructor =
          type.getDeclaredConstructor(
              components.stream().map(RecordComponent::getType).toArray(Class<?>[]::new));
      constructor.setAccessible(true);
      return constructor.newInstance(
          components.stream()
              .map(
                  each ->
                      stored.getOrDefault(each.getName(), Defaults.defaultValue(each.getType())))
              .toArray());
    } catch (ReflectiveOperationException e) {
      throw new KryoException(e);
    }
  }
}
