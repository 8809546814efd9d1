package dev.landfall.internal.state;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.shade.com.google.common.base.Throwables;
import org.apache.storm.state.InMemoryKeyValueStateProvider;
import org.apache.storm.task.TopologyContext;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of keys and values. Savepoints hold them, and another build of the topology must read
 * them. So unlike Storm's serializers it writes the names of classes, fields and components, and no
 * ids. Thread safe.
 */
public final class StateCodec {
  private final StateKryo kryo;
  private final Output output = new Output(256, -1);

  /** Kryo writes some classes that it cannot read. That must show before an input is acked. */
  private int classesReadBack;

  private boolean hasFailed;

  /**
   * @param conf may register serializers
   * @param context is null outside a topology, where no tuple can be read
   */
  public StateCodec(
      Map<String, Object> conf, @Nullable TopologyContext context, ClassLoader loader) {
    kryo = new StateKryo(conf, context);
    kryo.setClassLoader(loader);
  }

  /** Throws {@link IllegalArgumentException} for an object that cannot be stored. */
  public synchronized byte[] encode(Object object) {
    try {
      output.reset();
      kryo.writeClassAndObject(output, object);
      byte[] bytes = output.toBytes();
      if (hasFailed || kryo.classesMet() > classesReadBack) {
        kryo.readClassAndObject(new Input(bytes));
        classesReadBack = kryo.classesMet();
      }
      return bytes;
    } catch (RuntimeException e) {
      hasFailed = true;
      throw new IllegalArgumentException(
          "The state holds a %s that cannot be stored (%s). Register a serializer for the class at fault in %s, or keep the state in memory with %s=%s."
              .formatted(
                  object.getClass().getName(),
                  Throwables.getRootCause(e).getMessage(),
                  Config.TOPOLOGY_STATE_KRYO_REGISTER,
                  Config.TOPOLOGY_STATE_PROVIDER,
                  InMemoryKeyValueStateProvider.class.getName()),
          e);
    }
  }

  public synchronized Object decode(byte[] bytes) {
    try {
      return kryo.readClassAndObject(new Input(bytes));
    } catch (RuntimeException e) {
      throw new IllegalStateException(
          "A stored key or value cannot be read (%s). Keep the classes and serializers that wrote it."
              .formatted(e.getMessage()),
          e);
    }
  }
}
