package dev.landfall.flink.internal.keys;

import dev.landfall.flink.StormKey;
import dev.landfall.flink.internal.flinkapi.AtomicTypeInfo;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.api.common.serialization.SerializerConfig;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.java.typeutils.RowTypeInfo;

/** The type of a fields grouping's key. */
public final class KeyType extends AtomicTypeInfo<StormKey> {
  private static final long serialVersionUID = 1L;

  private final RowTypeInfo values;
  private final KeyPlacement placement;

  public KeyType(List<TypeInformation<?>> types, KeyPlacement placement) {
    super(StormKey.class);
    types.forEach(KeyType::checkHashable);
    values = new RowTypeInfo(types.toArray(TypeInformation<?>[]::new));
    this.placement = placement;
  }

  /** Refuses a type whose hash differs between JVMs, or between equal objects. */
  public static void checkHashable(TypeInformation<?> type) {
    Class<?> element = type.getTypeClass();
    while (element.isArray()) {
      element = element.getComponentType();
    }
    // Nothing is known of the values of Object or of an interface.
    boolean isByIdentity =
        element != Object.class
            && Stream.of(element.getMethods())
                .anyMatch(
                    method ->
                        method.getName().equals("hashCode")
                            && List.of(Object.class, Enum.class)
                                .contains(method.getDeclaringClass()));
    if (isByIdentity) {
      throw new IllegalArgumentException(
          "A key of %s hashes by identity, and so has no stable task. Group by its name or its fields, or give it a hashCode."
              .formatted(element.getName()));
    }
  }

  public KeyPlacement placement() {
    return placement;
  }

  @Override
  public TypeSerializer<StormKey> createSerializer(SerializerConfig config) {
    return new KeySerializer(values.createSerializer(config), placement);
  }

  @Override
  public boolean isKeyType() {
    return true;
  }

  @Override
  public String toString() {
    return "StormKey<" + values + ", " + placement + ">";
  }
}
