package dev.landfall.conformance.internal.rules;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.serializers.FieldSerializer;
import java.io.Serializable;
import org.apache.storm.serialization.IKryoDecorator;
import org.apache.storm.serialization.SerializationRegister;
import org.apache.storm.tuple.Tuple;

/**
 * Value classes that reach Kryo in different ways. They are public, because Kryo constructs them.
 */
public final class KryoValues {
  private KryoValues() {}

  /** A value that shows its class and its content, and is not {@link Serializable}. */
  public abstract static class SampleValue {
    String content = "";

    SampleValue holding(String content) {
      this.content = content;
      return this;
    }

    @Override
    public String toString() {
      return getClass().getSimpleName() + "(" + content + ")";
    }
  }

  /** Registered in the topology's conf. */
  public static final class Plain extends SampleValue {}

  /** Registered in one component's conf. */
  public static final class OfComponent extends SampleValue {}

  /** Registered with {@link Stamping}. */
  public static final class Stamped extends SampleValue {}

  /** Registered by {@link Decorator}. */
  public static final class Decorated extends SampleValue {}

  /** Registered by {@link Register}. */
  public static final class OfService extends SampleValue {}

  /** Not registered, but {@link Serializable}. */
  public record Unregistered(String content) implements Serializable {}

  /** Leaves a mark on what it carries. */
  public static final class Stamping extends Serializer<Stamped> {
    @Override
    public void write(Kryo kryo, Output output, Stamped value) {
      output.writeString(value.content + " stamped");
    }

    @Override
    public Stamped read(Kryo kryo, Input input, Class<? extends Stamped> type) {
      var value = new Stamped();
      value.content = input.readString();
      return value;
    }
  }

  /** Carries a tuple that is itself a value, as on a window's late stream, and delivers text. */
  public static final class TupleAsText extends Serializer<Object> {
    @Override
    public void write(Kryo kryo, Output output, Object value) {
      Tuple tuple = (Tuple) value;
      output.writeString(tuple.getSourceComponent() + " sent " + tuple.getValues());
    }

    @Override
    public Object read(Kryo kryo, Input input, Class<?> type) {
      return input.readString();
    }
  }

  /** Named in the conf. */
  public static final class Decorator implements IKryoDecorator {
    @Override
    public void decorate(Kryo kryo) {
      // By now Storm has made Java serialization the default, so the serializer must be named.
      kryo.register(Decorated.class, new FieldSerializer<Decorated>(kryo, Decorated.class));
    }
  }

  /** Named in the jar's {@code META-INF/services}. */
  public static final class Register implements SerializationRegister {
    @Override
    public void register(Kryo kryo) {
      kryo.register(OfService.class);
    }
  }
}
