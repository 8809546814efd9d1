package dev.landfall.cli.internal.oldjars;

import dev.landfall.internal.oldstorm.OldCalls;
import java.util.List;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Rewrites schemes and their callers. Before Storm 1 a scheme took an array, and now it takes a
 * buffer.
 */
final class SchemeRewriter {
  private static final String OLD_CALLS = Type.getInternalName(OldCalls.class);
  private static final String METHOD = "deserialize";
  private static final String ARRAY = "[B";
  private static final String BUFFER = "Ljava/nio/ByteBuffer;";

  private final ClassIndex classes;

  SchemeRewriter(ClassIndex classes) {
    this.classes = classes;
  }

  /** Gives a scheme the present method, which leads to its old one. Returns whether it did. */
  boolean bridge(ClassNode type) {
    if ((type.access & Opcodes.ACC_INTERFACE) != 0) {
      return false;
    }
    boolean hasChanged = false;
    for (MethodNode old : List.copyOf(type.methods)) {
      if (isOld(type.name, old.name, old.desc)
          && (old.access & Opcodes.ACC_STATIC) == 0
          && ClassIndex.declared(type, METHOD, present(old.desc)).isEmpty()) {
        MethodNode bridge =
            new MethodNode(Opcodes.ACC_PUBLIC, METHOD, present(old.desc), null, null);
        bridge.visitVarInsn(Opcodes.ALOAD, 0);
        bridge.visitVarInsn(Opcodes.ALOAD, 1);
        bridge.visitMethodInsn(
            Opcodes.INVOKESTATIC, OLD_CALLS, "toArray", "(" + BUFFER + ")" + ARRAY, false);
        bridge.visitMethodInsn(Opcodes.INVOKEVIRTUAL, type.name, METHOD, old.desc, false);
        bridge.visitInsn(Type.getReturnType(old.desc).getOpcode(Opcodes.IRETURN));
        type.methods.add(bridge);
        hasChanged = true;
      }
    }
    return hasChanged;
  }

  /** Returns whether it changed a call. */
  boolean rewriteCalls(ClassNode type) {
    boolean hasChanged = false;
    for (MethodNode method : type.methods) {
      for (AbstractInsnNode each : method.instructions.toArray()) {
        if (each instanceof MethodInsnNode call
            && isOld(call.owner, call.name, call.desc)
            && !classes.links(call)) {
          method.instructions.insertBefore(
              call,
              new MethodInsnNode(
                  Opcodes.INVOKESTATIC, OLD_CALLS, "toBuffer", "(" + ARRAY + ")" + BUFFER));
          call.desc = present(call.desc);
          hasChanged = true;
        }
      }
    }
    return hasChanged;
  }

  private boolean isOld(String owner, String name, String descriptor) {
    return name.equals(METHOD)
        && descriptor.startsWith("(" + ARRAY + ")")
        && Stream.of("Scheme", "MultiScheme")
            .anyMatch(each -> classes.isSubtype(owner, "org/apache/storm/spout/" + each));
  }

  private static String present(String descriptor) {
    return descriptor.replace("(" + ARRAY, "(" + BUFFER);
  }
}
