package dev.landfall.oldjars.internal;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Follows the calls that can start from given objects, through the user's classes, to the first
 * refusal. A virtual call reaches only classes that something reachable has made.
 */
final class Reach {
  private static final Set<String> SERIALIZATION =
      Set.of("readObject", "readResolve", "writeObject", "writeReplace");

  private final Classes classes;
  private final Set<String> made = new HashSet<>();
  private final Set<String> called = new HashSet<>();

  /** Methods of made classes that nothing has called yet, by name and descriptor. */
  private final Map<String, List<MethodNode>> uncalled = new HashMap<>();

  private final Set<MethodNode> reached = new HashSet<>();
  private final Queue<MethodNode> unread = new ArrayDeque<>();

  Reach(Classes classes) {
    this.classes = classes;
  }

  /**
   * Says that an object of this class exists. Storm and the JDK may call what it overrides of
   * theirs.
   */
  void make(String name) {
    if (!isUsers(name) || !made.add(name)) {
      return;
    }
    List<ClassNode> lineage = classes.lineage(name);
    Set<String> callbacks =
        lineage.stream()
            .filter(each -> !isUsers(each.name))
            .flatMap(each -> each.methods.stream())
            .map(Reach::signature)
            .collect(toSet());
    Set<String> overridden = new HashSet<>();
    for (ClassNode type : lineage) {
      if (isUsers(type.name)) {
        link(type.name, "<clinit>", "()V");
        for (MethodNode method : type.methods) {
          String signature = signature(method);
          boolean isVirtual =
              (method.access & Opcodes.ACC_STATIC) == 0 && !method.name.equals("<init>");
          if (SERIALIZATION.contains(method.name)) {
            reach(method);
          } else if (isVirtual && overridden.add(signature)) {
            if (callbacks.contains(signature) || called.contains(signature)) {
              reach(method);
            } else {
              uncalled.computeIfAbsent(signature, unused -> new ArrayList<>()).add(method);
            }
          }
        }
      }
    }
  }

  /** Says that Storm makes one by its name. */
  void construct(String name) {
    make(name);
    link(name, "<init>", "()V");
  }

  /** Says that a serialized lambda may have its body in one of these methods of that class. */
  void callLambdas(String name, Set<String> methods) {
    classes
        .ofUser(name)
        .ifPresent(
            type ->
                type.methods.stream()
                    .filter(
                        method ->
                            method.name.startsWith("lambda$") && methods.contains(method.name))
                    .forEach(this::reach));
  }

  Optional<String> firstRefusal() {
    for (MethodNode method = unread.poll(); method != null; method = unread.poll()) {
      for (AbstractInsnNode instruction : method.instructions) {
        Optional<String> refusal = Refusals.messageOf(instruction);
        if (refusal.isPresent()) {
          return refusal;
        }
        follow(instruction);
      }
    }
    return Optional.empty();
  }

  private void follow(AbstractInsnNode instruction) {
    if (instruction instanceof TypeInsnNode use && use.getOpcode() == Opcodes.NEW) {
      make(use.desc);
    } else if (instruction instanceof MethodInsnNode call) {
      call(
          call.owner,
          call.name,
          call.desc,
          call.getOpcode() == Opcodes.INVOKEVIRTUAL || call.getOpcode() == Opcodes.INVOKEINTERFACE);
    } else if (instruction instanceof FieldInsnNode access) {
      link(access.owner, "<clinit>", "()V");
    } else if (instruction instanceof InvokeDynamicInsnNode lambda) {
      for (Object argument : lambda.bsmArgs) {
        if (argument instanceof Handle body && body.getTag() >= Opcodes.H_INVOKEVIRTUAL) {
          if (body.getTag() == Opcodes.H_NEWINVOKESPECIAL) {
            make(body.getOwner());
          }
          call(
              body.getOwner(),
              body.getName(),
              body.getDesc(),
              body.getTag() == Opcodes.H_INVOKEVIRTUAL
                  || body.getTag() == Opcodes.H_INVOKEINTERFACE);
        }
      }
    }
  }

  private void call(String owner, String name, String descriptor, boolean isVirtual) {
    if (!isVirtual) {
      link(owner, "<clinit>", "()V");
      link(owner, name, descriptor);
    } else if (called.add(name + descriptor)) {
      uncalled.getOrDefault(name + descriptor, List.of()).forEach(this::reach);
    }
  }

  private void link(String owner, String name, String descriptor) {
    if (isUsers(owner)) {
      classes
          .methods(owner, name)
          .filter(method -> method.desc.equals(descriptor))
          .findFirst()
          .ifPresent(this::reach);
    }
  }

  private void reach(MethodNode method) {
    if (reached.add(method)) {
      unread.add(method);
    }
  }

  private boolean isUsers(String name) {
    return classes.ofUser(name).isPresent() && classes.ofRuntime(name).isEmpty();
  }

  private static String signature(MethodNode method) {
    return method.name + method.desc;
  }
}
