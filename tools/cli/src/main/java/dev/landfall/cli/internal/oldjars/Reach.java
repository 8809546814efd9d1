package dev.landfall.cli.internal.oldjars;

import static dev.landfall.cli.internal.oldjars.Certainty.CERTAIN;
import static dev.landfall.cli.internal.oldjars.Certainty.GUARDED;
import static dev.landfall.cli.internal.oldjars.Certainty.POSSIBLE;
import static java.util.Objects.requireNonNull;

import dev.landfall.cli.internal.oldjars.Linker.Member;
import dev.landfall.internal.oldstorm.Missing;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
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
 * Follows the calls that can start from given objects through the user's jars, and collects the
 * link errors on the way. A virtual call reaches only classes that something reachable has made.
 *
 * <p>Every branch of the topology's own code is taken to run. In a library, what lies behind a
 * condition is only possible, since that is how optional dependencies are kept off.
 */
final class Reach {
  private static final Set<String> SERIALIZATION =
      Set.of("readObject", "readResolve", "writeObject", "writeReplace");

  private final Linker linker;
  private final Refusals refusals;
  private final Predicate<String> isOwn;

  private final List<String> loaded = new ArrayList<>();
  private final Map<String, Certainty> made = new HashMap<>();
  private final Map<String, Certainty> initialized = new HashMap<>();

  /** By the type that the call names, and then by signature. */
  private final Map<String, Map<String, Certainty>> virtualCalls = new HashMap<>();

  /** The made classes, under each of their types. */
  private final Map<String, List<String>> receivers = new HashMap<>();

  private final Map<Member, Certainty> reached = new LinkedHashMap<>();
  private final Queue<Member> unread = new ArrayDeque<>();

  /** By target. */
  private final Map<String, LinkError> errors = new LinkedHashMap<>();

  private final List<LinkError> refused = new ArrayList<>();

  /** {@code isOwn} tells the classes of the topology and its connectors from those of libraries. */
  Reach(Linker linker, Refusals refusals, Predicate<String> isOwn) {
    this.linker = linker;
    this.refusals = refusals;
    this.isOwn = isOwn;
  }

  /** Says that an object of this class exists. */
  void make(String name) {
    make(name, CERTAIN);
  }

  /** Says that Storm makes one by the name in that setting. */
  void construct(String setting, String name) {
    String user = "The setting " + setting;
    if (refusals.isMissing(name)) {
      String missing = Classes.dotted(name);
      refuse(new LinkError(LinkError.Kind.CLASS, missing, Missing.ofClass(user, missing)));
    }
    load(setting, name);
    make(name);
    link(name, "<init>", "()V", CERTAIN);
  }

  /** Says that Storm loads the class that this setting names. */
  void load(String setting, String name) {
    loaded.add(name);
    linker.errorOfClass("The setting " + setting, name).ifPresent(this::note);
  }

  /** Says that a serialized lambda may stand for any of these methods of that class. */
  void callLambdas(String name, Set<String> methods) {
    if (linker.isUsers(name)) {
      ClassNode type = linker.lineage(name).get(0);
      type.methods.stream()
          .filter(method -> methods.contains(method.name))
          .forEach(method -> reach(new Member(type, method), CERTAIN));
    }
  }

  /** Returns one error for each missing class or member, but for those that are caught. */
  List<LinkError> errors() {
    follow();
    return List.copyOf(errors.values());
  }

  /**
   * Returns the first use of something that this Storm lacks, or a certain use of a damaged class.
   */
  Optional<LinkError> firstRefusal() {
    follow();
    return Stream.concat(
            refused.stream(),
            errors.values().stream()
                .filter(error -> error.kind() == LinkError.Kind.DAMAGED_CLASS && error.isCertain()))
        .findFirst();
  }

  /** Returns the names of the classes that are certain to be loaded, without their supertypes. */
  Stream<String> certainClasses() {
    follow();
    return Stream.of(
            loaded.stream(),
            certainIn(initialized),
            certainIn(reached).map(member -> member.owner().name))
        .flatMap(names -> names);
  }

  private static <K> Stream<K> certainIn(Map<K, Certainty> known) {
    return known.keySet().stream().filter(key -> known.get(key) == CERTAIN);
  }

  List<Member> methods() {
    follow();
    return List.copyOf(reached.keySet());
  }

  private void follow() {
    for (Member member = unread.poll(); member != null; member = unread.poll()) {
      Certainty ofMethod = requireNonNull(reached.get(member));
      String user = member.owner().name;
      Certainty[] within =
          Certainty.ofInstructions(
              member.method(),
              !isOwn.test(user) || member.owner().methods.stream().anyMatch(Certainty::probes));
      Map<AbstractInsnNode, LinkError> unlinked = linker.errorsIn(member);
      int at = 0;
      for (AbstractInsnNode instruction : member.method().instructions) {
        Certainty certainty = ofMethod.and(within[at++]);
        Optional<LinkError> refusal = refusals.of(instruction);
        if (refusal.isPresent()) {
          refuse(refusal.get());
        } else if (unlinked.containsKey(instruction)) {
          note(unlinked.get(instruction), user, certainty);
        }
        follow(user, instruction, certainty);
      }
    }
  }

  private void follow(String user, AbstractInsnNode instruction, Certainty certainty) {
    if (instruction instanceof TypeInsnNode use && use.getOpcode() == Opcodes.NEW) {
      make(use.desc, certainty);
    } else if (instruction instanceof MethodInsnNode call) {
      call(call, certainty);
    } else if (instruction instanceof FieldInsnNode access) {
      initialize(access.owner, certainty);
    } else if (instruction instanceof InvokeDynamicInsnNode lambda) {
      // A library may make a lambda and never call it.
      Certainty ofBody = isOwn.test(user) ? certainty : certainty.and(POSSIBLE);
      for (Object argument : lambda.bsmArgs) {
        if (argument instanceof Handle body && body.getTag() >= Opcodes.H_INVOKEVIRTUAL) {
          if (body.getTag() == Opcodes.H_NEWINVOKESPECIAL) {
            make(body.getOwner(), ofBody);
          }
          MethodInsnNode call = callOf(body);
          linker.errorOf(user, call).ifPresent(error -> note(error, user, certainty));
          call(call, ofBody);
        }
      }
    }
  }

  private static MethodInsnNode callOf(Handle handle) {
    int opcode =
        switch (handle.getTag()) {
          case Opcodes.H_INVOKEVIRTUAL -> Opcodes.INVOKEVIRTUAL;
          case Opcodes.H_INVOKEINTERFACE -> Opcodes.INVOKEINTERFACE;
          case Opcodes.H_INVOKESTATIC -> Opcodes.INVOKESTATIC;
          default -> Opcodes.INVOKESPECIAL;
        };
    return new MethodInsnNode(opcode, handle.getOwner(), handle.getName(), handle.getDesc());
  }

  /** Storm and the JDK may call what the object overrides of theirs. */
  private void make(String name, Certainty certainty) {
    boolean isNew = !made.containsKey(name);
    if (!linker.isUsers(name) || !raise(made, name, certainty)) {
      return;
    }
    initialize(name, certainty);
    for (Member member : linker.callbacks(name)) {
      if (!member.is(Opcodes.ACC_ABSTRACT)) {
        reach(member, certainty.and(POSSIBLE));
      } else if (Calls.isStormOrKryo(member.owner().name)) {
        dispatch(name, name, member.signature(), certainty);
      }
    }
    for (ClassNode type : linker.lineage(name)) {
      if (isNew) {
        receivers.computeIfAbsent(type.name, unused -> new ArrayList<>()).add(name);
      }
      virtualCalls
          .getOrDefault(type.name, Map.of())
          .forEach((signature, ofCall) -> dispatch(name, type.name, signature, ofCall));
      type.methods.stream()
          .filter(method -> SERIALIZATION.contains(method.name))
          .forEach(method -> reach(new Member(type, method), certainty.and(POSSIBLE)));
    }
  }

  private void initialize(String name, Certainty certainty) {
    if (!linker.isUsers(name) || !raise(initialized, name, certainty)) {
      return;
    }
    for (ClassNode type : linker.lineage(name)) {
      if (linker.isUsers(type.name)) {
        link(type.name, "<clinit>", "()V", certainty);
        // The verifier loads every class that is caught, in methods that never run too.
        for (MethodNode method : type.methods) {
          method.tryCatchBlocks.stream()
              .filter(block -> block.type != null)
              .flatMap(block -> linker.errorOfClass(type.name, block.type).stream())
              .forEach(error -> note(error, type.name, certainty));
        }
      }
    }
  }

  private void call(MethodInsnNode call, Certainty certainty) {
    boolean isVirtual =
        (call.getOpcode() == Opcodes.INVOKEVIRTUAL || call.getOpcode() == Opcodes.INVOKEINTERFACE)
            && linker
                .resolve(call.owner, call.name, call.desc)
                .filter(member -> member.is(Opcodes.ACC_PRIVATE))
                .isEmpty();
    String signature = call.name + call.desc;
    if (!isVirtual) {
      initialize(call.owner, certainty);
      link(call.owner, call.name, call.desc, certainty);
    } else if (raise(
        virtualCalls.computeIfAbsent(call.owner, unused -> new HashMap<>()),
        signature,
        certainty)) {
      receivers
          .getOrDefault(call.owner, List.of())
          .forEach(receiver -> dispatch(receiver, call.owner, signature, certainty));
    }
  }

  private void dispatch(String receiver, String owner, String signature, Certainty ofCall) {
    Member member = linker.virtuals(receiver).get(signature);
    if (member == null) {
      return;
    }
    // A call on a List or a Runnable says little about which object gets it.
    Certainty certainty =
        ofCall
            .and(requireNonNull(made.get(receiver)))
            .and(owner.startsWith("java/") ? POSSIBLE : CERTAIN);
    if (!member.is(Opcodes.ACC_ABSTRACT)) {
      reach(member, certainty);
    } else if (linker.isKnown(receiver)) {
      String type = Classes.dotted(receiver);
      String method =
          Classes.dotted(member.owner().name)
              + "."
              + Linker.describe(member.method().name, member.method().desc);
      note(
          new LinkError(
              LinkError.Kind.IMPLEMENTATION,
              type + " " + method,
              Missing.ofImplementation(type, method)),
          receiver,
          certainty);
    }
  }

  private void link(String owner, String name, String descriptor, Certainty certainty) {
    linker.resolve(owner, name, descriptor).ifPresent(member -> reach(member, certainty));
  }

  private void reach(Member member, Certainty certainty) {
    String owner = member.owner().name;
    // A library that is handed the topology's own code is taken to call it.
    Certainty raised = certainty == POSSIBLE && isOwn.test(owner) ? CERTAIN : certainty;
    if (linker.isUsers(owner) && raise(reached, member, raised)) {
      unread.add(member);
    }
  }

  private void refuse(LinkError error) {
    refused.add(error);
    note(error);
  }

  private void note(LinkError error, String user, Certainty certainty) {
    if (certainty != GUARDED) {
      note(certainty == CERTAIN ? error : error.asPossible(!isOwn.test(user)));
    }
  }

  private void note(LinkError error) {
    errors.merge(
        error.target(),
        error,
        (first, later) ->
            !first.isCertain() && (later.isCertain() || later.kind() == LinkError.Kind.CLASS)
                ? later
                : first);
  }

  /** Returns whether that is more than was known. */
  private static <K> boolean raise(Map<K, Certainty> known, K key, Certainty certainty) {
    Certainty before = known.get(key);
    if (before != null && before.compareTo(certainty) >= 0) {
      return false;
    }
    known.put(key, certainty);
    return true;
  }
}
