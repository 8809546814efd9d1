package dev.landfall.cli.internal.oldjars;

import dev.landfall.cli.internal.oldjars.LinkError.Kind;
import dev.landfall.internal.oldstorm.Missing;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Makes each use of a class or member that this Storm lacks throw {@link Missing}, and generates an
 * empty stub for each missing class. Without the stubs, the verifier and reflection would refuse a
 * whole class for one method that never runs.
 */
final class MissingApiRewriter {
  private static final String MISSING = Type.getInternalName(Missing.class);
  private static final Pattern STORMS =
      Pattern.compile("(org/apache/storm|backtype/storm|storm/trident)/.*");
  private static final String OBJECT = "java/lang/Object";

  private final ClassIndex classes;

  /**
   * The missing classes, each with the superclass that its uses call for; empty for an interface.
   */
  private final Map<String, Optional<String>> stubs = new TreeMap<>();

  private final Map<AbstractInsnNode, LinkError> marked = new HashMap<>();

  MissingApiRewriter(ClassIndex classes) {
    this.classes = classes;
  }

  /** Returns why {@link #mark} has made that instruction throw, if it has. */
  Optional<LinkError> of(AbstractInsnNode instruction) {
    return Optional.ofNullable(marked.get(instruction));
  }

  boolean hasRefused() {
    return !marked.isEmpty();
  }

  boolean isMissing(String name) {
    return STORMS.matcher(name).matches()
        && classes.find(name).isEmpty()
        && !classes.isDamaged(name);
  }

  /** Returns whether it changed anything. */
  boolean mark(ClassNode type) {
    type.interfaces.forEach(each -> noteType(Type.getObjectType(each)));
    type.fields.forEach(field -> noteType(Type.getType(field.desc)));
    noteClass(type.superName, OBJECT);
    boolean hasChanged = false;
    for (MethodNode method : type.methods) {
      noteType(Type.getType(method.desc));
      method.exceptions.forEach(thrown -> noteClass(thrown, "java/lang/Exception"));
      method.tryCatchBlocks.forEach(block -> noteClass(block.type, "java/lang/Exception"));
      for (AbstractInsnNode instruction : method.instructions.toArray()) {
        Optional<LinkError> problem = problemOf(ClassIndex.dotted(type.name), instruction);
        if (problem.isPresent()) {
          marked.put(instruction, problem.get());
          InsnList refusal = new InsnList();
          refusal.add(new LdcInsnNode(problem.get().message()));
          refusal.add(
              new MethodInsnNode(Opcodes.INVOKESTATIC, MISSING, "refuse", "(Ljava/lang/String;)V"));
          if (instruction.getOpcode() == Opcodes.NEW) {
            // Frames know the new object by the label just ahead of this instruction.
            method.instructions.insert(instruction, refusal);
          } else {
            method.instructions.insertBefore(instruction, refusal);
          }
          hasChanged = true;
        }
      }
    }
    return hasChanged;
  }

  /** Returns the class files of the stubs, by entry name. */
  Map<String, byte[]> stubs() {
    Map<String, byte[]> files = new TreeMap<>();
    stubs.forEach(
        (name, superName) -> {
          ClassWriter stub = new ClassWriter(0);
          stub.visit(
              Opcodes.V1_8,
              Opcodes.ACC_PUBLIC
                  | (superName.isPresent() ? 0 : Opcodes.ACC_INTERFACE | Opcodes.ACC_ABSTRACT),
              name,
              null,
              superName.orElse(OBJECT),
              null);
          files.put(name + ".class", stub.toByteArray());
        });
    return files;
  }

  private Optional<LinkError> problemOf(String referrer, AbstractInsnNode instruction) {
    if (instruction instanceof MethodInsnNode call) {
      noteType(Type.getType(call.desc));
      return ofMember(
          Kind.METHOD,
          referrer,
          call.owner,
          !call.itf,
          () -> classes.links(call),
          () -> Linker.describe(call.name, call.desc));
    }
    if (instruction instanceof FieldInsnNode access) {
      noteType(Type.getType(access.desc));
      return ofMember(
          Kind.FIELD,
          referrer,
          access.owner,
          false,
          () -> classes.links(access),
          () -> access.name);
    }
    if (instruction instanceof TypeInsnNode use) {
      noteType(Type.getObjectType(use.desc));
      return use.getOpcode() == Opcodes.NEW ? ofClass(referrer, use.desc, true) : Optional.empty();
    }
    if (instruction instanceof LdcInsnNode load
        && load.cst instanceof Type type
        && type.getSort() == Type.OBJECT) {
      return ofClass(referrer, type.getInternalName(), false);
    }
    return Optional.empty();
  }

  private Optional<LinkError> ofMember(
      Kind kind,
      String referrer,
      String owner,
      boolean isClass,
      BooleanSupplier links,
      Supplier<String> member) {
    if (CallRewriter.isStormOrKryo(owner)
        && classes.ofRuntime(owner).isPresent()
        && !links.getAsBoolean()) {
      String target = ClassIndex.dotted(owner) + "." + member.get();
      return Optional.of(new LinkError(kind, target, Missing.ofMember(referrer, target)));
    }
    return ofClass(referrer, owner, isClass);
  }

  private Optional<LinkError> ofClass(String referrer, String name, boolean isClass) {
    if (isClass) {
      noteClass(name, OBJECT);
    } else {
      noteType(Type.getObjectType(name));
    }
    return isMissing(name)
        ? Optional.of(
            new LinkError(
                Kind.CLASS,
                ClassIndex.dotted(name),
                Missing.ofClass(referrer, ClassIndex.dotted(name))))
        : Optional.empty();
  }

  private void noteClass(@Nullable String name, String superName) {
    if (name != null && isMissing(name)) {
      stubs.merge(
          name,
          Optional.of(superName),
          (known, added) -> superName.equals(OBJECT) && known.isPresent() ? known : added);
    }
  }

  private void noteType(Type type) {
    switch (type.getSort()) {
      case Type.METHOD ->
          Stream.concat(Stream.of(type.getReturnType()), Stream.of(type.getArgumentTypes()))
              .forEach(this::noteType);
      case Type.ARRAY -> noteType(type.getElementType());
      case Type.OBJECT -> {
        if (isMissing(type.getInternalName())) {
          stubs.putIfAbsent(type.getInternalName(), Optional.empty());
        }
      }
      default -> {}
    }
  }
}
