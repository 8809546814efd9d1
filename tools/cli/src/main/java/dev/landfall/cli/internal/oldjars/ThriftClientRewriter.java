package dev.landfall.cli.internal.oldjars;

import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Before Storm 2, {@code getClient()} returned Thrift's client class, and now its interface.
 * Programs keep the result in fields and pass it on, so the type changes throughout.
 */
final class ThriftClientRewriter {
  private static final String GENERATED = "org/apache/storm/generated/";
  private static final Map<String, String> TO_INTERFACE =
      Map.of(
          GENERATED + "Nimbus$Client",
          GENERATED + "Nimbus$Iface",
          GENERATED + "DistributedRPC$Client",
          GENERATED + "DistributedRPC$Iface");

  private ThriftClientRewriter() {}

  /** Whether {@code type} gets a client from Storm in the old way. */
  static boolean areOldIn(ClassNode type) {
    return (type.interfaces.contains("org/apache/storm/utils/NimbusClient$WithNimbus")
            && ClassIndex.declared(type, "run", "(L" + GENERATED + "Nimbus$Client;)V").isPresent())
        || instructions(type)
            .anyMatch(
                each ->
                    each instanceof MethodInsnNode call
                        && call.owner.startsWith("org/apache/storm/utils/")
                        && call.name.equals("getClient")
                        && TO_INTERFACE.containsKey(
                            Type.getReturnType(call.desc).getInternalName()));
  }

  /** Returns {@code type} itself if it names no client class. */
  static ClassNode widen(ClassNode type) {
    Set<String> seen = new HashSet<>();
    ClassNode widened = new ClassNode();
    type.accept(
        new ClassRemapper(
            widened,
            new Remapper(Opcodes.ASM9) {
              @Override
              public String map(String name) {
                seen.add(name);
                return TO_INTERFACE.getOrDefault(name, name);
              }
            }));
    if (Collections.disjoint(seen, TO_INTERFACE.keySet())) {
      return type;
    }
    widened.superName = type.superName;
    instructions(widened).forEach(ThriftClientRewriter::suitToInterface);
    return widened;
  }

  /**
   * Adapts one instruction to the interface. A program that connects by itself still instantiates
   * the class.
   */
  private static void suitToInterface(AbstractInsnNode instruction) {
    if (instruction instanceof TypeInsnNode creation
        && creation.getOpcode() == Opcodes.NEW
        && TO_INTERFACE.containsValue(creation.desc)) {
      creation.desc = creation.desc.replace("$Iface", "$Client");
    } else if (instruction instanceof MethodInsnNode call
        && TO_INTERFACE.containsValue(call.owner)) {
      if (call.getOpcode() == Opcodes.INVOKESPECIAL) {
        call.owner = call.owner.replace("$Iface", "$Client");
      } else {
        call.setOpcode(Opcodes.INVOKEINTERFACE);
        call.itf = true;
      }
    }
  }

  private static Stream<AbstractInsnNode> instructions(ClassNode type) {
    return type.methods.stream().flatMap(method -> Stream.of(method.instructions.toArray()));
  }
}
