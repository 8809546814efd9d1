package dev.landfall.cli.internal.dataflow;

import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.objectweb.asm.tree.AbstractInsnNode;

/** One thing that a value may be, or may have been computed from. */
sealed interface Fact {
  /** The tuple that is being executed, and what it carries. */
  enum Input implements Fact {
    TUPLE,
    DATA
  }

  /**
   * Memory that outlasts a call: the component, a static field, or what their fields lead to.
   *
   * @param owner the class that declares the first field
   * @param isInside whether it stands for anything within that field, such as a map's values
   */
  record Place(String owner, List<String> fields, boolean isInside) implements Fact {
    static final Place COMPONENT = new Place("", List.of(), false);

    private static final int MAX_DEPTH = 4;

    Place field(String declarer, String name) {
      if (isInside || fields.size() == MAX_DEPTH || fields.contains(name)) {
        return inside();
      }
      return new Place(
          fields.isEmpty() ? declarer : owner,
          Stream.concat(fields.stream(), Stream.of(name)).toList(),
          false);
    }

    Place inside() {
      return new Place(owner, fields, true);
    }

    Place whole() {
      return new Place(owner, fields, false);
    }

    boolean isWithin(Place other) {
      return owner.equals(other.owner) && Collections.indexOfSubList(fields, other.fields) == 0;
    }

    @Override
    public String toString() {
      return String.join(".", fields);
    }
  }

  /** The objects that one instruction makes. */
  record Allocation(AbstractInsnNode site) implements Fact {}

  /** The declared class of a value. */
  record OfClass(String name) implements Fact {}

  record Constant(Object value) implements Fact {}

  /** A value of the input, by its name or its index. */
  record InputField(Object key) implements Fact {}

  /** The input's own list of values. */
  record InputValues() implements Fact {}
}
