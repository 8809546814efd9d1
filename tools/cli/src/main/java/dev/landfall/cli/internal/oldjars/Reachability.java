package dev.landfall.cli.internal.oldjars;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/**
 * How sure it is that some code runs and that a link error in it fails the topology, in rising
 * order.
 */
enum Reachability {
  /** A caller expects the error, and catches it. */
  GUARDED,
  POSSIBLE,
  CERTAIN;

  private static final String NOT_FOUND = "java/lang/ClassNotFoundException";
  private static final Set<String> GUARDS =
      Set.of(
          "java/lang/LinkageError",
          "java/lang/NoClassDefFoundError",
          "java/lang/IncompatibleClassChangeError",
          "java/lang/NoSuchMethodError",
          "java/lang/NoSuchFieldError",
          "java/lang/AbstractMethodError");

  /** Libraries also catch these to test for a class, but they have other uses. */
  private static final Set<String> WIDE_CATCHES =
      Set.of("java/lang/Throwable", "java/lang/Error", NOT_FOUND);

  Reachability and(Reachability other) {
    return compareTo(other) <= 0 ? this : other;
  }

  /** Whether the method asks if a class is there. */
  static boolean probes(MethodNode method) {
    return method.tryCatchBlocks.stream().anyMatch(block -> NOT_FOUND.equals(block.type));
  }

  /**
   * Returns the reachability of each instruction, given that the method runs.
   *
   * @param heedsConditions whether code that a branch can skip is only possible
   */
  static Reachability[] ofInstructions(MethodNode method, boolean heedsConditions) {
    Reachability[] all = new Reachability[method.instructions.size()];
    Arrays.fill(all, CERTAIN);
    if (heedsConditions) {
      int skippedUntil = 0;
      for (int at = 0; at < all.length; at++) {
        AbstractInsnNode instruction = method.instructions.get(at);
        all[at] = at < skippedUntil ? POSSIBLE : CERTAIN;
        for (LabelNode target : targetsOf(instruction)) {
          skippedUntil = Math.max(skippedUntil, method.instructions.indexOf(target));
        }
        if (instruction.getOpcode() >= Opcodes.IRETURN
            && instruction.getOpcode() <= Opcodes.RETURN) {
          skippedUntil = all.length;
        }
      }
    }
    for (TryCatchBlockNode block : method.tryCatchBlocks) {
      if (block.type != null) {
        Reachability inside =
            GUARDS.contains(block.type)
                ? GUARDED
                : heedsConditions && WIDE_CATCHES.contains(block.type) ? POSSIBLE : CERTAIN;
        int end = method.instructions.indexOf(block.end);
        for (int at = method.instructions.indexOf(block.start); at < end; at++) {
          all[at] = all[at].and(inside);
        }
      }
    }
    return all;
  }

  private static List<LabelNode> targetsOf(AbstractInsnNode instruction) {
    if (instruction instanceof JumpInsnNode jump) {
      return List.of(jump.label);
    }
    // Each case ends in a jump or a return, or falls into the next.
    if (instruction instanceof TableSwitchInsnNode table) {
      return List.of(table.dflt);
    }
    return instruction instanceof LookupSwitchInsnNode lookup ? List.of(lookup.dflt) : List.of();
  }
}
