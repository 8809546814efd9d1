package dev.landfall.cli.internal.oldjars;

import static dev.landfall.cli.internal.oldjars.Reachability.CERTAIN;
import static dev.landfall.cli.internal.oldjars.Reachability.GUARDED;
import static dev.landfall.cli.internal.oldjars.Reachability.POSSIBLE;
import static java.util.Objects.requireNonNull;

import dev.landfall.cli.internal.oldjars.Linker.ResolvedMethod;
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
 * link errors on the way. A virtual call reaches only the classes that reachable code instantiates.
 *
 * <p>Every branch of the topology's own code is assumed to run. In a library, code behind a
 * condition is only possible, since libraries guard their optional dependencies that way.
 */
final class CallGraphSearch {
  private static final Set<String> SERIALIZATION =
      Set.of("readObject", "readResolve", "writeObject", "writeReplace");

  private final Linker linker;
  private final MissingApiRewriter missingApi;
  private final Predicate<String> isOwn;

  private final List<String> loaded = new ArrayList<>();
  private final Map<String, Reachability> instantiated = new HashMap<>();
  private final Map<String, Reachability> initialized = new HashMap<>();

  /** By the type that the call names, and then by signature. */
  private final Map<String, Map<String, Reachability>> virtualCalls = new HashMap<>();

  /** The instantiated classes, by each of their supertypes. */
  private final Map<String, List<String>> receivers = new HashMap<>();

  private final Map<ResolvedMethod, Reachability> reached = new LinkedHashMap<>();
  private final Queue<ResolvedMethod> unread = new ArrayDeque<>();

  /** By the missing class or member. */
  private final Map<String, LinkError> errors = new LinkedHashMap<>();

  private final List<LinkError> refused = new ArrayList<>();

  /** {@code isOwn} tells the classes of the topology and its connectors from those of libraries. */
  CallGraphSearch(Linker linker, MissingApiRewriter missingApi, Predicate<String> isOwn) {
    this.linker = linker;
    this.missingApi = missingApi;
    this.isOwn = isOwn;
  }

  /** Says that an object of this class exists. */
  void instantiate(String name) {
    instantiate(name, CERTAIN);
  }

  /** Says that Storm instantiates the class that this setting names. */
  void construct(String setting, String name) {
    String referrer = "The setting " + setting;
    if (missingApi.isMissing(name)) {
      String missing = ClassIndex.dotted(name);
      refuse(new LinkError(LinkError.Kind.CLASS, missing, Missing.ofClass(referrer, missing)));
    }
    load(setting, name);
    instantiate(name);
    link(name, "<init>", "()V", CERTAIN);
  }

  /** Says that Storm loads the class that this setting names. */
  void load(String setting, String name) {
    loaded.add(name);
    linker.errorOfClass("The setting " + setting, name).ifPresent(this::note);
  }

  /** Says that a serialized lambda may stand for any of these methods of that class. */
  void callLambdas(String name, Set<String> methods) {
    if (linker.isUserClass(name)) {
      ClassNode type = linker.hierarchy(name).get(0);
      type.methods.stream()
          .filter(method -> methods.contains(method.name))
          .forEach(method -> markReached(new ResolvedMethod(type, method), CERTAIN));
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

  private static <K> Stream<K> certainIn(Map<K, Reachability> known) {
    return known.keySet().stream().filter(key -> known.get(key) == CERTAIN);
  }

  List<String> instancesOf(String type) {
    follow();
    return receivers.getOrDefault(type, List.of());
  }

  List<ResolvedMethod> methods() {
    follow();
    return List.copyOf(reached.keySet());
  }

  private void follow() {
    for (ResolvedMethod member = unread.poll(); member != null; member = unread.poll()) {
      Reachability methodReachability = requireNonNull(reached.get(member));
      String referrer = member.owner().name;
      Reachability[] within =
          Reachability.ofInstructions(
              member.method(),
              !isOwn.test(referrer)
                  || member.owner().methods.stream().anyMatch(Reachability::probes));
      Map<AbstractInsnNode, LinkError> unlinked = linker.errorsIn(member);
      int at = 0;
      for (AbstractInsnNode instruction : member.method().instructions) {
        Reachability reachability = methodReachability.and(within[at++]);
        Optional<LinkError> refusal = missingApi.of(instruction);
        if (refusal.isPresent()) {
          refuse(refusal.get());
        } else if (unlinked.containsKey(instruction)) {
          note(unlinked.get(instruction), referrer, reachability);
        }
        follow(referrer, instruction, reachability);
      }
    }
  }

  private void follow(String referrer, AbstractInsnNode instruction, Reachability reachability) {
    if (instruction instanceof TypeInsnNode use && use.getOpcode() == Opcodes.NEW) {
      instantiate(use.desc, reachability);
    } else if (instruction instanceof MethodInsnNode call) {
      call(call, reachability);
    } else if (instruction instanceof FieldInsnNode access) {
      initialize(access.owner, reachability);
    } else if (instruction instanceof InvokeDynamicInsnNode lambda) {
      // A library may make a lambda and never call it.
      Reachability ofBody = isOwn.test(referrer) ? reachability : reachability.and(POSSIBLE);
      for (Object argument : lambda.bsmArgs) {
        if (argument instanceof Handle body && body.getTag() >= Opcodes.H_INVOKEVIRTUAL) {
          if (body.getTag() == Opcodes.H_NEWINVOKESPECIAL) {
            instantiate(body.getOwner(), ofBody);
          }
          MethodInsnNode call = callOf(body);
          linker.errorOf(referrer, call).ifPresent(error -> note(error, referrer, reachability));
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

  /**
   * Notes an object of that class. Storm and the JDK may call each of their methods that it
   * overrides.
   */
  private void instantiate(String name, Reachability reachability) {
    boolean isNew = !instantiated.containsKey(name);
    if (!linker.isUserClass(name) || !raise(instantiated, name, reachability)) {
      return;
    }
    initialize(name, reachability);
    for (ResolvedMethod member : linker.callbacks(name)) {
      if (!member.is(Opcodes.ACC_ABSTRACT)) {
        markReached(member, reachability.and(POSSIBLE));
      } else if (CallRewriter.isStormOrKryo(member.owner().name)) {
        dispatch(name, name, member.signature(), reachability);
      }
    }
    for (ClassNode type : linker.hierarchy(name)) {
      if (isNew) {
        receivers.computeIfAbsent(type.name, unused -> new ArrayList<>()).add(name);
      }
      virtualCalls
          .getOrDefault(type.name, Map.of())
          .forEach((signature, ofCall) -> dispatch(name, type.name, signature, ofCall));
      type.methods.stream()
          .filter(method -> SERIALIZATION.contains(method.name))
          .forEach(
              method -> markReached(new ResolvedMethod(type, method), reachability.and(POSSIBLE)));
    }
  }

  private void initialize(String name, Reachability reachability) {
    if (!linker.isUserClass(name) || !raise(initialized, name, reachability)) {
      return;
    }
    for (ClassNode type : linker.hierarchy(name)) {
      if (linker.isUserClass(type.name)) {
        link(type.name, "<clinit>", "()V", reachability);
        // The verifier loads every class that is caught, in methods that never run too.
        for (MethodNode method : type.methods) {
          method.tryCatchBlocks.stream()
              .filter(block -> block.type != null)
              .flatMap(block -> linker.errorOfClass(type.name, block.type).stream())
              .forEach(error -> note(error, type.name, reachability));
        }
      }
    }
  }

  private void call(MethodInsnNode call, Reachability reachability) {
    boolean isVirtual =
        (call.getOpcode() == Opcodes.INVOKEVIRTUAL || call.getOpcode() == Opcodes.INVOKEINTERFACE)
            && linker
                .resolve(call.owner, call.name, call.desc)
                .filter(member -> member.is(Opcodes.ACC_PRIVATE))
                .isEmpty();
    String signature = call.name + call.desc;
    if (!isVirtual) {
      initialize(call.owner, reachability);
      link(call.owner, call.name, call.desc, reachability);
    } else if (raise(
        virtualCalls.computeIfAbsent(call.owner, unused -> new HashMap<>()),
        signature,
        reachability)) {
      receivers
          .getOrDefault(call.owner, List.of())
          .forEach(receiver -> dispatch(receiver, call.owner, signature, reachability));
    }
  }

  private void dispatch(String receiver, String owner, String signature, Reachability ofCall) {
    ResolvedMethod member = linker.virtuals(receiver).get(signature);
    if (member == null) {
      return;
    }
    // A call on a List or a Runnable says little about which object gets it.
    Reachability reachability =
        ofCall
            .and(requireNonNull(instantiated.get(receiver)))
            .and(owner.startsWith("java/") ? POSSIBLE : CERTAIN);
    if (!member.is(Opcodes.ACC_ABSTRACT)) {
      markReached(member, reachability);
    } else if (linker.isKnown(receiver)) {
      String type = ClassIndex.dotted(receiver);
      String method =
          ClassIndex.dotted(member.owner().name)
              + "."
              + Linker.describe(member.method().name, member.method().desc);
      note(
          new LinkError(
              LinkError.Kind.IMPLEMENTATION,
              type + " " + method,
              Missing.ofImplementation(type, method)),
          receiver,
          reachability);
    }
  }

  private void link(String owner, String name, String descriptor, Reachability reachability) {
    linker.resolve(owner, name, descriptor).ifPresent(member -> markReached(member, reachability));
  }

  private void markReached(ResolvedMethod member, Reachability reachability) {
    String owner = member.owner().name;
    // A library that is handed the topology's own code is taken to call it.
    Reachability raised = reachability == POSSIBLE && isOwn.test(owner) ? CERTAIN : reachability;
    if (linker.isUserClass(owner) && raise(reached, member, raised)) {
      unread.add(member);
    }
  }

  private void refuse(LinkError error) {
    refused.add(error);
    note(error);
  }

  private void note(LinkError error, String referrer, Reachability reachability) {
    if (reachability != GUARDED) {
      note(reachability == CERTAIN ? error : error.asPossible(!isOwn.test(referrer)));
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

  /** Raises the reachability of {@code key}, and returns whether it was lower before. */
  private static <K> boolean raise(Map<K, Reachability> known, K key, Reachability reachability) {
    Reachability before = known.get(key);
    if (before != null && before.compareTo(reachability) >= 0) {
      return false;
    }
    known.put(key, reachability);
    return true;
  }
}
