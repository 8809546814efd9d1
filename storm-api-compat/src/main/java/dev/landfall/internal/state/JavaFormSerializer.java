package dev.landfall.internal.state;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Writes an object in Java's serialized form, which only its class may know how to make. The user's
 * plain objects within go back to Kryo, so they need not be {@link Serializable}, and their classes
 * may change.
 */
final class JavaFormSerializer extends Serializer<Object> {
  private static final Set<String> HOOKS =
      Set.of("writeObject", "readObject", "writeReplace", "readResolve", "writeExternal");

  /** Savepoints hold this class's name. */
  @SuppressWarnings("ArrayRecordComponent") // Nothing compares them.
  private record InKryo(byte[] bytes) implements Serializable {}

  private static final ClassValue<Boolean> HAS_OWN_FORM =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return Serializable.class.isAssignableFrom(type)
              && (type.getModule().isNamed()
                  || Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
                      .flatMap(each -> Stream.of(each.getDeclaredMethods()))
                      .anyMatch(method -> HOOKS.contains(method.getName())));
        }
      };

  /** Whether the class is the JDK's, or serializes itself. */
  static boolean hasItsOwnForm(Class<?> type) {
    return HAS_OWN_FORM.get(type);
  }

  @Override
  public void write(Kryo kryo, Output output, Object root) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out =
        new ObjectOutputStream(bytes) {
          {
            enableReplaceObject(true);
          }

          @Override
          protected Object replaceObject(Object part) {
            if (part.getClass() == root.getClass()
                || part.getClass().isArray()
                || hasItsOwnForm(part.getClass())) {
              return part;
            }
            Output nested = new Output(64, -1);
            kryo.writeClassAndObject(nested, part);
            return new InKryo(nested.toBytes());
          }
        }) {
      out.writeObject(root);
    } catch (IOException e) {
      throw new KryoException(e);
    }
    output.writeVarInt(bytes.size(), true);
    output.writeBytes(bytes.toByteArray());
  }

  @Override
  public Object read(Kryo kryo, Input input, Class<?> type) {
    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(input.readBytes(input.readVarInt(true)))) {
          {
            enableResolveObject(true);
          }

          @Override
          protected Class<?> resolveClass(ObjectStreamClass stored) throws ClassNotFoundException {
            return Class.forName(stored.getName(), false, kryo.getClassLoader());
          }

          @Override
          protected Object resolveObject(Object part) {
            return part instanceof InKryo nested
                ? kryo.readClassAndObject(new Input(nested.bytes()))
                : part;
          }
        }) {
      return in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new KryoException(e);
    }
  }
}
