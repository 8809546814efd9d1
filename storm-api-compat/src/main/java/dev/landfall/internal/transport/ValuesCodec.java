package dev.landfall.internal.transport;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.storm.Config;
import org.apache.storm.serialization.KryoValuesDeserializer;
import org.apache.storm.serialization.KryoValuesSerializer;
import org.apache.storm.spout.CheckPointState;
import org.jspecify.annotations.Nullable;

/**
 * The topology's Kryo setup, built on first use, since a topology with one worker never needs it.
 * One thread at a time may write, and one may read.
 */
public final class ValuesCodec {
  private final Map<String, Object> conf;
  private @Nullable KryoValuesSerializer strict;
  private @Nullable KryoValuesSerializer lenient;
  private @Nullable KryoValuesDeserializer reader;

  public ValuesCodec(Map<String, Object> conf) {
    this.conf = conf;
  }

  /**
   * Appends {@code values}, or throws and leaves {@code out} as it was.
   *
   * @param isLenient whether Storm would not have encoded them at all, in which case Java
   *     serialization carries what is not registered
   */
  void write(List<Object> values, Output out, boolean isLenient) {
    int start = out.position();
    try {
      writer(isLenient).serializeInto(values, out);
    } catch (RuntimeException e) {
      out.setPosition(start);
      throw e;
    }
  }

  List<Object> read(Input in) {
    if (reader == null) {
      reader = new KryoValuesDeserializer(setup(true));
    }
    return reader.deserializeFrom(in);
  }

  private KryoValuesSerializer writer(boolean isLenient) {
    if (isLenient) {
      if (lenient == null) {
        lenient = new KryoValuesSerializer(setup(true));
      }
      return lenient;
    }
    if (strict == null) {
      strict = new KryoValuesSerializer(setup(false));
    }
    return strict;
  }

  private Map<String, Object> setup(boolean isLenient) {
    Map<String, Object> setup = new HashMap<>(conf);
    // Storm's checkpoint spout sends this enum, but Storm does not register it.
    setup.put(
        Config.TOPOLOGY_KRYO_REGISTER,
        List.of(
            CheckPointState.Action.class.getName(),
            Objects.requireNonNullElse(conf.get(Config.TOPOLOGY_KRYO_REGISTER), Map.of())));
    if (isLenient) {
      setup.put(Config.TOPOLOGY_FALL_BACK_ON_JAVA_SERIALIZATION, true);
    }
    return setup;
  }
}
