package dev.landfall.internal.transport;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.serializers.DefaultSerializers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.storm.Config;

/**
 * Lets Kryo find the topology's classes by name. On Storm one class loader has both. A Flink
 * cluster supplies Kryo from its own loader, where a plain {@code new Kryo()} would look in vain.
 */
public final class KryoLoader {
  private static final ClassLoader TOPOLOGY_LOADER = KryoLoader.class.getClassLoader();

  private KryoLoader() {}

  /** Leaves a loader alone that the topology has chosen. */
  static void showTopologyClassesTo(Kryo kryo) {
    if (Objects.equals(kryo.getClassLoader(), Kryo.class.getClassLoader())) {
      kryo.setClassLoader(TOPOLOGY_LOADER);
    }
  }

  /**
   * Changes a component's conf so that Storm's {@code DefaultStateSerializer} finds those classes
   * too. Only the constructor of a registered serializer gets to see its Kryo. Every Kryo has
   * registered {@code String} already, so no id shifts and the stored bytes stay Storm's.
   */
  public static void extendToState(Map<String, Object> conf) {
    if (!Objects.equals(Kryo.class.getClassLoader(), TOPOLOGY_LOADER)) {
      List<Object> registrations = new ArrayList<>();
      if (conf.get(Config.TOPOLOGY_STATE_KRYO_REGISTER) instanceof List<?> own) {
        registrations.addAll(own);
      }
      registrations.add(Map.of(String.class.getName(), StateHook.class.getName()));
      conf.put(Config.TOPOLOGY_STATE_KRYO_REGISTER, registrations);
    }
  }

  /** Kryo's own serializer of strings. Storm constructs it by reflection. */
  public static final class StateHook extends DefaultSerializers.StringSerializer {
    public StateHook(Kryo kryo) {
      showTopologyClassesTo(kryo);
    }
  }
}
