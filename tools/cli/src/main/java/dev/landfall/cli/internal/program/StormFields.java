package dev.landfall.cli.internal.program;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.util.Collection;
import java.util.stream.Stream;
import org.apache.storm.trident.planner.Node;
import org.apache.storm.trident.planner.SubtopologyBolt;
import org.jspecify.annotations.Nullable;

/** Reaches the fields of Storm's own classes that have no getter or setter. */
public final class StormFields {
  private StormFields() {}

  public static @Nullable Object read(Class<?> owner, String name, @Nullable Object object) {
    try {
      return field(owner, name).get(object);
    } catch (IllegalAccessException e) {
      throw new LinkageError(name + " has been opened", e);
    }
  }

  public static void write(Class<?> owner, String name, Object object, Object value) {
    try {
      field(owner, name).set(object, value);
    } catch (IllegalAccessException e) {
      throw new LinkageError(name + " has been opened", e);
    }
  }

  /** Returns the nodes that the bolt runs. Its graph also holds those of its neighbours. */
  public static Stream<Node> nodesOf(SubtopologyBolt bolt) {
    Collection<?> nodes = (Collection<?>) read(SubtopologyBolt.class, "nodes", bolt);
    return requireNonNull(nodes).stream().map(Node.class::cast);
  }

  private static Field field(Class<?> owner, String name) {
    try {
      Field field = owner.getDeclaredField(name);
      field.setAccessible(true);
      return field;
    } catch (NoSuchFieldException e) {
      throw new LinkageError("Storm 2.8.3 has " + owner.getName() + "." + name, e);
    }
  }
}
