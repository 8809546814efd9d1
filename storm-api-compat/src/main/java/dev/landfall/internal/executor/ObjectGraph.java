package dev.landfall.internal.executor;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Finds and replaces the objects inside a component, which Trident and Storm's wrappers keep
 * private. It watches the component being serialized, so a change to an object that it has found is
 * part of the next serialized form.
 */
public final class ObjectGraph {
  private ObjectGraph() {}

  /** Returns every object that is serialized with {@code whole}. */
  public static List<Object> of(Object whole) {
    List<Object> objects = new ArrayList<>();
    serialize(
        whole,
        object -> {
          objects.add(object);
          return object;
        });
    return objects;
  }

  public static byte[] serialize(Object whole, UnaryOperator<Object> replacement) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (var out =
        new ObjectOutputStream(bytes) {
          {
            enableReplaceObject(true);
          }

          @Override
          protected Object replaceObject(Object object) {
            return replacement.apply(object);
          }
        }) {
      out.writeObject(whole);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}
