package dev.landfall.cli.internal.dataflow;

import static java.util.stream.Collectors.toSet;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.analysis.Value;

/**
 * What is known of a value on the stack or in a variable.
 *
 * @param is what it may be
 * @param from the places, and the input, that it may have been computed from
 */
record FlowValue(int size, Set<Fact> is, Set<Fact> from) implements Value {
  static final FlowValue UNKNOWN = new FlowValue(1, Set.of(), Set.of());

  static FlowValue of(Fact fact) {
    return new FlowValue(1, Set.of(fact), Set.of());
  }

  static FlowValue computedFrom(Set<Fact> sources) {
    return new FlowValue(1, Set.of(), sources);
  }

  static <T> Set<T> union(Set<T> first, Set<T> second) {
    if (first.containsAll(second)) {
      return first;
    }
    Set<T> all = new HashSet<>(first);
    all.addAll(second);
    return all;
  }

  FlowValue or(FlowValue other) {
    return new FlowValue(Math.min(size, other.size), union(is, other.is), union(from, other.from));
  }

  FlowValue sized(int slots) {
    return new FlowValue(slots, is, from);
  }

  FlowValue typed(Type type) {
    if (type.equals(Type.getType(String.class))) {
      // Nothing can be changed through it, so it does not matter where it lies.
      return new FlowValue(
          1, is.stream().filter(fact -> !(fact instanceof Fact.Place)).collect(toSet()), from);
    }
    FlowValue value =
        type.getSort() == Type.OBJECT ? or(of(new Fact.OfClass(type.getInternalName()))) : this;
    return value.sized(type.getSize());
  }

  <T extends Fact> List<T> all(Class<T> kind) {
    return is.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  /** Is empty unless the value is always the same constant. */
  Optional<Object> constant() {
    List<Fact.Constant> all = all(Fact.Constant.class);
    return all.size() == 1 && from.isEmpty() ? Optional.of(all.get(0).value()) : Optional.empty();
  }

  @Override
  public int getSize() {
    return size;
  }
}
