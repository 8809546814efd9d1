package dev.landfall.cli.internal.dataflow;

import java.util.List;
import org.objectweb.asm.tree.ClassNode;

/** The classes that one component can reach. All names are internal ones, with slashes. */
public interface ProgramCode {
  /** Returns a class, its superclasses and then its interfaces, as far as they can be found. */
  List<ClassNode> hierarchy(String type);

  /** Whether the class belongs to the topology or its connectors, and not to a library. */
  boolean isOwn(String type);

  /** Returns the classes of that type of which the component makes objects. */
  List<String> instancesOf(String type);

  default boolean isSubtype(String type, String of) {
    return hierarchy(type).stream().anyMatch(each -> each.name.equals(of));
  }
}
