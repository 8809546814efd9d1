package dev.landfall.cli.internal.oldjars;

import static java.util.stream.Collectors.joining;

import dev.landfall.cli.internal.oldjars.LinkError.Kind;
import dev.landfall.internal.oldstorm.Missing;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Resolves references as the JVM will, once the jars are staged and on the class path. */
final class Linker {
  /** The methods of these classes accept any descriptor. */
  private static final Set<String> POLYMORPHIC =
      Set.of("java/lang/invoke/MethodHandle", "java/lang/invoke/VarHandle");

  /** A method with the class that declares it. */
  record ResolvedMethod(ClassNode owner, MethodNode method) {
    boolean is(int access) {
      return (method.access & access) != 0;
    }

    String signature() {
      return method.name + method.desc;
    }
  }

  private final ClassIndex classes;
  private final ClassLoader programLoader;
  private final Map<String, List<ClassNode>> hierarchies = new HashMap<>();
  private final Map<String, List<String>> unread = new HashMap<>();
  private final Map<String, Optional<ResolvedMethod>> resolved = new HashMap<>();
  private final Map<String, Map<String, ResolvedMethod>> virtuals = new HashMap<>();
  private final Map<String, List<ResolvedMethod>> callbacks = new HashMap<>();
  private final Map<ResolvedMethod, Map<AbstractInsnNode, LinkError>> errors = new HashMap<>();
  private final Map<String, Boolean> users = new HashMap<>();
  private final Map<String, Boolean> absent = new HashMap<>();

  Linker(ClassIndex classes, ClassLoader programLoader) {
    this.classes = classes;
    this.programLoader = programLoader;
  }

  /** Returns a method as Java writes it, without its class. */
  static String describe(String name, String descriptor) {
    return name.replace("<init>", "new")
        + Stream.of(Type.getArgumentTypes(descriptor))
            .map(Type::getClassName)
            .collect(joining(", ", "(", ")"));
  }

  List<ClassNode> hierarchy(String name) {
    return hierarchies.computeIfAbsent(name, classes::hierarchy);
  }

  boolean isUserClass(String name) {
    return users.computeIfAbsent(
        name, unused -> classes.ofUser(name).isPresent() && classes.ofRuntime(name).isEmpty());
  }

  Optional<ResolvedMethod> resolve(String owner, String name, String descriptor) {
    return resolved.computeIfAbsent(
        owner + "." + name + descriptor,
        unused ->
            hierarchy(owner).stream()
                .limit(name.startsWith("<") ? 1 : Long.MAX_VALUE)
                .flatMap(
                    type ->
                        ClassIndex.declared(type, name, descriptor)
                            .map(method -> new ResolvedMethod(type, method))
                            .stream())
                .findFirst());
  }

  /**
   * Returns by signature what a virtual call on an object of that class selects, abstract or not.
   */
  Map<String, ResolvedMethod> virtuals(String name) {
    return virtuals.computeIfAbsent(name, this::select);
  }

  /**
   * Returns the {@link #virtuals} that a class of the runtime declares, and that the runtime
   * therefore may call.
   */
  List<ResolvedMethod> callbacks(String name) {
    return callbacks.computeIfAbsent(
        name,
        unused ->
            hierarchy(name).stream()
                .filter(type -> !isUserClass(type.name))
                .flatMap(type -> type.methods.stream())
                .map(method -> virtuals(name).get(method.name + method.desc))
                .filter(Objects::nonNull)
                .distinct()
                .toList());
  }

  private Map<String, ResolvedMethod> select(String name) {
    Map<String, ResolvedMethod> selected = new LinkedHashMap<>();
    for (ClassNode type : hierarchy(name)) {
      for (MethodNode method : type.methods) {
        ResolvedMethod member = new ResolvedMethod(type, method);
        if (!member.is(Opcodes.ACC_STATIC | Opcodes.ACC_PRIVATE) && !method.name.startsWith("<")) {
          selected.merge(
              member.signature(),
              member,
              (first, later) ->
                  first.is(Opcodes.ACC_ABSTRACT)
                          && (first.owner.access & Opcodes.ACC_INTERFACE) != 0
                      ? later
                      : first);
        }
      }
    }
    return selected;
  }

  /**
   * Whether the class and all its supertypes could be read, so that a member that they lack is
   * really missing.
   */
  boolean isKnown(String name) {
    return unreadOf(name).isEmpty();
  }

  /** Returns the instructions of that method that could not run, each with the reason. */
  Map<AbstractInsnNode, LinkError> errorsIn(ResolvedMethod member) {
    return errors.computeIfAbsent(
        member,
        unused -> {
          Map<AbstractInsnNode, LinkError> found = new LinkedHashMap<>();
          for (AbstractInsnNode each : member.method.instructions) {
            errorOf(member.owner.name, each).ifPresent(error -> found.put(each, error));
          }
          return found;
        });
  }

  /** Returns why {@code referrer} could not run that instruction. */
  Optional<LinkError> errorOf(String referrer, AbstractInsnNode instruction) {
    if (instruction instanceof MethodInsnNode call) {
      return errorOfClass(referrer, call.owner).or(() -> errorOfCall(referrer, call));
    }
    if (instruction instanceof FieldInsnNode access) {
      return errorOfClass(referrer, access.owner)
          .or(
              () ->
                  isKnown(access.owner)
                          && hierarchy(access.owner).stream()
                              .noneMatch(type -> ClassIndex.declares(type, access))
                      ? Optional.of(ofMember(Kind.FIELD, referrer, access.owner, access.name))
                      : Optional.empty());
    }
    if (instruction instanceof TypeInsnNode use && use.getOpcode() != Opcodes.CHECKCAST) {
      return errorOfClass(referrer, use.desc);
    }
    return instruction instanceof LdcInsnNode load
            && load.cst instanceof Type type
            && type.getSort() == Type.OBJECT
        ? errorOfClass(referrer, type.getInternalName())
        : Optional.empty();
  }

  /** Returns why that class, or one of its supertypes, could not be loaded. */
  Optional<LinkError> errorOfClass(String referrer, String name) {
    if (isKnown(name)) {
      return Optional.empty();
    }
    Optional<String> damaged = unreadOf(name).stream().filter(classes::isDamaged).findFirst();
    if (damaged.isPresent()) {
      String target = ClassIndex.dotted(damaged.get());
      return Optional.of(
          new LinkError(
              Kind.DAMAGED_CLASS,
              target,
              "%s needs the class %s, whose file is damaged. Build the jar again."
                  .formatted(
                      ClassIndex.dotted(damaged.get().equals(name) ? referrer : name), target)));
    }
    return unreadOf(name).stream()
        .filter(this::isAbsent)
        .findFirst()
        .map(
            missing ->
                new LinkError(
                    Kind.CLASS,
                    ClassIndex.dotted(missing),
                    Missing.ofClass(
                        ClassIndex.dotted(missing.equals(name) ? referrer : name),
                        ClassIndex.dotted(missing))));
  }

  private Optional<LinkError> errorOfCall(String referrer, MethodInsnNode call) {
    boolean isStatic = call.getOpcode() == Opcodes.INVOKESTATIC;
    return !isKnown(call.owner)
            || POLYMORPHIC.contains(call.owner)
            || resolve(call.owner, call.name, call.desc)
                .filter(member -> member.is(Opcodes.ACC_STATIC) == isStatic)
                .isPresent()
        ? Optional.empty()
        : Optional.of(ofMember(Kind.METHOD, referrer, call.owner, describe(call.name, call.desc)));
  }

  private static LinkError ofMember(Kind kind, String referrer, String owner, String member) {
    String target = ClassIndex.dotted(owner) + "." + member;
    return new LinkError(kind, target, Missing.ofOtherVersion(ClassIndex.dotted(referrer), target));
  }

  private List<String> unreadOf(String name) {
    return unread.computeIfAbsent(
        name,
        unused ->
            Stream.concat(
                    Stream.of(name),
                    hierarchy(name).stream()
                        .flatMap(
                            type ->
                                Stream.concat(Stream.of(type.superName), type.interfaces.stream())))
                .filter(Objects::nonNull)
                .filter(each -> classes.find(each).isEmpty())
                .toList());
  }

  /**
   * Whether the class is not on the class path, which has more than the index: the stub classes,
   * and the folders that a manifest names.
   */
  private boolean isAbsent(String name) {
    return !name.startsWith("[")
        && absent.computeIfAbsent(
            name, unused -> programLoader.getResource(name + ".class") == null);
  }
}
