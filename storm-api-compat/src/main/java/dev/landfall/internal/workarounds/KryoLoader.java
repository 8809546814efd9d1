package dev.landfall.internal.workarounds;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.serializers.DefaultSerializers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.storm.Config;
import org.apache.storm.serialization.IKryoDecorator;

/**
 * Lets Kryo find the topology's classes by name. On Storm one class loader has both. A Flink
 * cluster supplies Kryo from its own loader, where a plain {@code new Kryo()} would look in vain.
 */
public final class KryoLoader {
  private static final ClassLoader TOPOLOGY_LOADER = KryoLoader.class.getClassLoader();

  private KryoLoader() {}

  /** Leaves a loader alone that the topology has chosen. */
  public static void showTopologyClassesTo(Kryo kryo) {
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
      append(
          conf,
          Config.TOPOLOGY_STATE_KRYO_REGISTER,
          Map.of(String.class.getName(), StateHook.class.getName()));
      if (conf.get(Config.TOPOLOGY_STATE_PROVIDER) != null) {
        append(conf, Config.TOPOLOGY_KRYO_DECORATORS, TupleHook.class.getName());
      }
    }
  }

  private static void append(Map<String, Object> conf, String key, Object entry) {
    List<Object> all = new ArrayList<>();
    if (conf.get(key) instanceof List<?> own) {
      all.addAll(own);
    }
    all.add(entry);
    conf.put(key, all);
  }

  /**
   * For the second Kryo of a state provider's serializer, which reads the values of stored tuples.
   */
  public static final class TupleHook implements IKryoDecorator {
    @Override
    public void decorate(Kryo kryo) {
      showTopologyClassesTo(kryo);
    }
  }

  /** Kryo's own serializer of strings. Storm constructs it by reflection. */
  public static final class StateHook extends DefaultSerializers.StringSerializer {
    public StateHook(Kryo kryo) {
      showTopologyClassesTo(kryo);
    }
  }
}
