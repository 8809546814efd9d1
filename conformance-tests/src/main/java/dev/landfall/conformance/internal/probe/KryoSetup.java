package dev.landfall.conformance.internal.probe;

import com.esotericsoftware.kryo.Kryo;
import java.time.Instant;
import java.util.Map;
import org.apache.storm.Config;
import org.apache.storm.security.serialization.BlowfishTupleSerializer;
import org.apache.storm.serialization.IKryoFactory;
import org.apache.storm.spout.CheckPointState;

/** The ways in which a topology may set Kryo up for a {@link Payload}. */
public enum KryoSetup {
  /** A serializer for the class. */
  SERIALIZER,
  /**
   * Kryo's own serializer for records, inside Storm's encrypting {@code topology.tuple.serializer}.
   */
  ENCRYPTED,
  /** A {@link Factory} in place of Storm's. */
  FACTORY;

  /** Returns a conf to which more may be added. */
  public Config conf() {
    var conf = new Config();
    // Without this, Storm cannot run a stateful bolt on several workers.
    conf.registerSerialization(CheckPointState.Action.class);
    switch (this) {
      case SERIALIZER -> conf.registerSerialization(Payload.class, Payload.ToTheEnd.class);
      case ENCRYPTED -> {
        conf.registerSerialization(Payload.class);
        conf.put(Config.TOPOLOGY_TUPLE_SERIALIZER, BlowfishTupleSerializer.class.getName());
        conf.put(BlowfishTupleSerializer.SECRET_KEY, "0123456789abcdef".repeat(2));
      }
      case FACTORY -> conf.setKryoFactory(Factory.class);
    }
    return conf;
  }

  /**
   * Makes a plain Kryo that tracks references and finds classes by name. Its ids depend on the
   * conf, so both ends must be given the topology's own.
   */
  public static final class Factory implements IKryoFactory {
    @Override
    public Kryo getKryo(Map<String, Object> conf) {
      var kryo = new Kryo();
      kryo.setReferences(true);
      kryo.setRegistrationRequired(false);
      kryo.addDefaultSerializer(Payload.class, Payload.ToTheEnd.class);
      if (Boolean.TRUE.equals(conf.get(Config.TOPOLOGY_FALL_BACK_ON_JAVA_SERIALIZATION))) {
        kryo.register(Instant.class);
      }
      return kryo;
    }

    @Override
    public void preRegister(Kryo kryo, Map<String, Object> conf) {
      if (!(conf.get(Config.TOPOLOGY_KRYO_REGISTER) instanceof Map)) {
        throw new IllegalStateException("Nimbus gives the registrations as one map");
      }
    }

    @Override
    public void postRegister(Kryo kryo, Map<String, Object> conf) {}

    @Override
    public void postDecorate(Kryo kryo, Map<String, Object> conf) {}
  }
}
