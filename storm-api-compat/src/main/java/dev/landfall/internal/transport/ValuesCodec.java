package dev.landfall.internal.transport;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.serializers.DefaultSerializers;
import dev.landfall.internal.workarounds.KryoLoader;
import java.util.List;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.serialization.SerializationFactory;
import org.apache.storm.spout.CheckPointState;
import org.apache.storm.utils.ListDelegate;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Turns one tuple's values into bytes and back, with the topology's Kryo setup. As on Storm, each
 * tuple has a buffer to itself, so a serializer may use its positions and read to its end. Not
 * thread safe.
 *
 * <p>Storm never encodes what stays within a worker, so a topology need not have registered it.
 * Where the Java API has split a worker over JVMs, Java serialization therefore carries what Kryo
 * does not know. Between workers only the topology's own conf can allow that.
 */
public final class ValuesCodec {
  private static final int FIRST_BUFFER_BYTES = 256;

  private final Map<String, Object> conf;
  private final ListDelegate list = new ListDelegate();
  private final Output output = new Output(FIRST_BUFFER_BYTES, -1);
  private final Input input = new Input(1);

  /** Both are built on first use, since a topology with one worker needs neither. */
  private @Nullable Kryo betweenWorkers;

  private @Nullable Kryo withinWorker;
  private @Nullable Boolean allowsPlainValues;

  public ValuesCodec(Map<String, Object> conf) {
    this.conf = conf;
  }

  /**
   * Whether tuples between workers may do without Kryo where their values are {@link PlainValues}.
   */
  boolean allowsPlainValues() {
    if (allowsPlainValues == null) {
      allowsPlainValues = PlainValues.agreeWith(kryo(false));
    }
    return allowsPlainValues;
  }

  byte[] write(List<Object> values, boolean isWithinWorker) {
    output.reset();
    list.setDelegate(values);
    kryo(isWithinWorker).writeObject(output, list);
    return output.toBytes();
  }

  /** The user's serializers may keep or change {@code bytes}. */
  List<Object> read(byte[] bytes, boolean isWithinWorker) {
    input.setBuffer(bytes);
    return kryo(isWithinWorker).readObject(input, ListDelegate.class).getDelegate();
  }

  private Kryo kryo(boolean isWithinWorker) {
    if (isWithinWorker) {
      if (withinWorker == null) {
        withinWorker =
            build(Utils.merge(conf, Map.of(Config.TOPOLOGY_FALL_BACK_ON_JAVA_SERIALIZATION, true)));
      }
      return withinWorker;
    }
    if (betweenWorkers == null) {
      betweenWorkers = build(conf);
    }
    return betweenWorkers;
  }

  private static Kryo build(Map<String, Object> conf) {
    Kryo kryo = SerializationFactory.getKryo(conf);
    KryoLoader.showTopologyClassesTo(kryo);
    // Storm's checkpoint spout sends this enum, but Storm does not register it. It comes last, so
    // that the topology's own classes keep their ids.
    if (kryo.getClassResolver().getRegistration(CheckPointState.Action.class) == null) {
      kryo.register(
          CheckPointState.Action.class,
          new DefaultSerializers.EnumSerializer(CheckPointState.Action.class));
    }
    return kryo;
  }
}
