package dev.landfall.cli.internal.dataflow;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Tells the classes whose {@code hashCode} differs from one JVM to the next. */
public final class IdentityHashes {
  private static final int MAX_DEPTH = 4;

  private IdentityHashes() {}

  /**
   * Returns a phrase such as "the enum com.example.Colour", or empty if the hash is stable or
   * unknown.
   */
  public static Optional<String> describe(String type, ProgramCode code) {
    return describe(type, code, 0);
  }

  private static Optional<String> describe(String type, ProgramCode code, int depth) {
    List<ClassNode> hierarchy = code.hierarchy(type);
    String name = type.replace('/', '.');
    if (code.isSubtype(type, "java/lang/Enum")) {
      return Optional.of("the enum " + name);
    }
    if (depth == MAX_DEPTH
        || type.startsWith("java/")
        || !code.isSubtype(type, "java/lang/Object")
        || (hierarchy.get(0).access & Opcodes.ACC_ABSTRACT) != 0) {
      return Optional.empty();
    }
    Optional<MethodNode> hashCode =
        hierarchy.stream()
            .takeWhile(each -> !each.name.equals("java/lang/Object"))
            .flatMap(each -> each.methods.stream())
            .filter(method -> method.name.equals("hashCode") && method.desc.equals("()I"))
            .findFirst();
    if (hashCode.isEmpty()) {
      return Optional.of("the class " + name + ", which has no hashCode");
    }
    return Stream.of(hashCode.get().instructions.toArray())
        .flatMap(IdentityHashes::hashedBy)
        .map(Type::getType)
        .filter(field -> field.getSort() == Type.OBJECT)
        .flatMap(field -> describe(field.getInternalName(), code, depth + 1).stream())
        .findFirst()
        .map(inner -> "the class " + name + ", whose hashCode uses " + inner);
  }

  /** Returns the descriptors of the fields whose own hash the instruction leads to. */
  private static Stream<String> hashedBy(AbstractInsnNode instruction) {
    if (instruction instanceof InvokeDynamicInsnNode ofRecord) {
      return Stream.of(ofRecord.bsmArgs)
          .flatMap(
              each ->
                  each instanceof Handle field && field.getTag() == Opcodes.H_GETFIELD
                      ? Stream.of(field.getDesc())
                      : Stream.empty());
    }
    AbstractInsnNode next = instruction.getNext();
    return instruction instanceof FieldInsnNode field
            && (next.getOpcode() == Opcodes.AASTORE
                || (next instanceof MethodInsnNode call && call.name.equals("hashCode")))
        ? Stream.of(field.desc)
        : Stream.empty();
  }
}
