package dev.landfall.cli.internal.oldjars;

import dev.landfall.internal.oldstorm.OldCalls;
import dev.landfall.internal.oldstorm.OldNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Rewrites calls of the methods that Storm, or its Kryo, has moved or changed. */
final class CallRewriter {
  private static final String STORM = "org/apache/storm/";
  private static final String UTILS = STORM + "utils/Utils";
  private static final String OLD_CALLS = Type.getInternalName(OldCalls.class);
  private static final String MAP = "Ljava/util/Map;";

  /** Where the static methods of {@code Utils} and {@code TupleUtils} have gone. */
  private static final List<String> NEW_OWNERS =
      List.of(
          STORM + "utils/ObjectReader",
          STORM + "utils/ReflectionUtils",
          STORM + "utils/ConfigUtils",
          OLD_CALLS);

  private static final Map<String, String> NEW_NAMES =
      Map.of(
          "getSourceGlobalStreamid",
          "getSourceGlobalStreamId",
          "clear",
          "reset",
          "rewind",
          "reset");

  /**
   * A call of one of these methods that does not link shows that the program is from before Storm
   * 2.
   */
  private static final Set<String> OF_STORM_1 =
      Set.of(
          "submitTopology",
          "submitTopologyWithOpts",
          "setTopologyStrategy",
          "getSourceGlobalStreamid",
          "getInt",
          "getString",
          "getBoolean",
          "getDouble");

  private final ClassIndex classes;
  private final boolean isOfStorm0;
  private boolean sawStorm1;

  CallRewriter(ClassIndex classes, boolean isOfStorm0) {
    this.classes = classes;
    this.isOfStorm0 = isOfStorm0;
  }

  static boolean isStormOrKryo(String name) {
    return name.startsWith(STORM) || name.startsWith("com/esotericsoftware/kryo/");
  }

  boolean sawStorm1() {
    return sawStorm1;
  }

  /** Returns whether it changed anything. */
  boolean rewrite(ClassNode type) {
    boolean hasChanged = false;
    for (MethodNode method : type.methods) {
      for (AbstractInsnNode each : method.instructions.toArray()) {
        if (each instanceof MethodInsnNode call
            && (nameStrategy(method, call)
                || renameAtRunTime(method, call)
                || relink(method, call))) {
          hasChanged = true;
        }
      }
    }
    return hasChanged;
  }

  /**
   * Replaces a scheduler strategy's class with its name. The class belongs to Storm's daemons and
   * is absent here, and a topology needs only the name.
   */
  private boolean nameStrategy(MethodNode method, MethodInsnNode call) {
    AbstractInsnNode previous = call.getPrevious();
    while (previous != null && previous.getOpcode() < 0) {
      previous = previous.getPrevious();
    }
    if (!(previous instanceof LdcInsnNode load
        && load.cst instanceof Type strategy
        && strategy.getClassName().startsWith("org.apache.storm.scheduler.")
        && classes.find(strategy.getInternalName()).isEmpty())) {
      return false;
    }
    if (call.name.equals("setTopologyStrategy")) {
      call.desc = "(Ljava/lang/String;)V";
      sawStorm1 = true;
    } else if (call.name.equals("getName") || call.name.equals("getCanonicalName")) {
      method.instructions.remove(call);
    } else {
      return false;
    }
    load.cst = strategy.getClassName();
    return true;
  }

  /** Makes {@code Class.forName} translate old class names that come from a file, as Flux's do. */
  private boolean renameAtRunTime(MethodNode method, MethodInsnNode call) {
    if (!isOfStorm0
        || !call.owner.equals("java/lang/Class")
        || !call.name.equals("forName")
        || Type.getArgumentCount(call.desc) != 1) {
      return false;
    }
    method.instructions.insertBefore(
        call,
        new MethodInsnNode(
            Opcodes.INVOKESTATIC,
            Type.getInternalName(OldNames.class),
            "current",
            "(Ljava/lang/String;)Ljava/lang/String;"));
    return true;
  }

  private boolean relink(MethodNode method, MethodInsnNode call) {
    if (!isStormOrKryo(call.owner) || classes.ofRuntime(call.owner).isEmpty()) {
      return false;
    }
    if (isOfStorm0 && call.owner.equals(UTILS) && call.name.equals("serialize")) {
      call.name = "javaSerialize"; // The counterpart of OldCalls.deserialize.
      return true;
    }
    String name = call.name;
    boolean isRewritten =
        !classes.links(call)
            && (adaptResult(method, call)
                || move(call)
                || addArguments(method, call)
                || retarget(method, call));
    sawStorm1 |= isRewritten && OF_STORM_1.contains(name);
    return isRewritten;
  }

  /**
   * Rewrites a call of a method that now has another result type, or a result where it had none.
   */
  private boolean adaptResult(MethodNode method, MethodInsnNode call) {
    Type wanted = Type.getReturnType(call.desc);
    String parameters = call.desc.substring(0, call.desc.indexOf(')') + 1);
    for (MethodNode candidate :
        classes
            .methods(call.owner, call.name)
            .filter(each -> each.desc.startsWith(parameters) && !each.desc.equals(call.desc))
            .toList()) {
      Type given = Type.getReturnType(candidate.desc);
      if (wanted.getSort() == Type.VOID) {
        method.instructions.insert(
            call, new InsnNode(given.getSize() == 2 ? Opcodes.POP2 : Opcodes.POP));
      } else if (wanted.getSort() == Type.OBJECT && given.getSort() == Type.OBJECT) {
        method.instructions.insert(
            call, new TypeInsnNode(Opcodes.CHECKCAST, wanted.getInternalName()));
      } else {
        continue;
      }
      call.desc = candidate.desc;
      return true;
    }
    return false;
  }

  /** Rewrites a call of a method that now has another name, or is in another class. */
  private boolean move(MethodInsnNode call) {
    List<MethodInsnNode> candidates = new ArrayList<>();
    if (NEW_NAMES.containsKey(call.name)) {
      candidates.add(
          new MethodInsnNode(
              call.getOpcode(), call.owner, NEW_NAMES.get(call.name), call.desc, call.itf));
    }
    if (call.getOpcode() != Opcodes.INVOKESTATIC) {
      candidates.add(
          new MethodInsnNode(
              Opcodes.INVOKESTATIC,
              OLD_CALLS,
              call.name,
              "(L" + call.owner + ";" + call.desc.substring(1)));
    } else if (call.owner.startsWith(STORM + "utils/")) {
      NEW_OWNERS.forEach(
          home ->
              candidates.add(new MethodInsnNode(Opcodes.INVOKESTATIC, home, call.name, call.desc)));
    }
    Optional<MethodInsnNode> found = candidates.stream().filter(classes::links).findFirst();
    found.ifPresent(
        target -> {
          call.setOpcode(target.getOpcode());
          call.owner = target.owner;
          call.name = target.name;
          call.desc = target.desc;
          call.itf = target.itf;
        });
    return found.isPresent();
  }

  /** Rewrites a call of a constructor that now also takes a conf, a context or a timeout. */
  private static boolean addArguments(MethodNode method, MethodInsnNode call) {
    String old = call.desc.substring(1, call.desc.indexOf(')'));
    switch (call.owner + "." + call.name) {
      case STORM + "state/DefaultStateSerializer.<init>" -> {
        insertFirst(
            method,
            call,
            new MethodInsnNode(
                Opcodes.INVOKESTATIC, "java/util/Collections", "emptyMap", "()" + MAP),
            new InsnNode(Opcodes.ACONST_NULL));
        call.desc = "(" + MAP + "L" + STORM + "task/TopologyContext;" + old + ")V";
      }
      case STORM + "utils/DRPCClient.<init>", STORM + "drpc/DRPCInvocationsClient.<init>" -> {
        insertFirst(
            method,
            call,
            new MethodInsnNode(Opcodes.INVOKESTATIC, UTILS, "readStormConfig", "()" + MAP));
        call.desc = "(" + MAP + old + ")V";
      }
      case STORM + "utils/NimbusClient.<init>" -> {
        method.instructions.insertBefore(call, new InsnNode(Opcodes.ACONST_NULL));
        call.desc = "(" + old + "Ljava/lang/Integer;)V";
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  /**
   * Inserts {@code values} as the call's first arguments. The other arguments are kept in new local
   * variables meanwhile.
   */
  private static void insertFirst(
      MethodNode method, MethodInsnNode call, AbstractInsnNode... values) {
    InsnList code = new InsnList();
    Stream.of(values).forEach(code::add);
    for (Type argument : Type.getArgumentTypes(call.desc)) {
      code.insert(new VarInsnNode(argument.getOpcode(Opcodes.ISTORE), method.maxLocals));
      code.add(new VarInsnNode(argument.getOpcode(Opcodes.ILOAD), method.maxLocals));
      method.maxLocals += argument.getSize();
    }
    method.instructions.insertBefore(call, code);
  }

  /** Rewrites the user's own call of a callback that has changed; see {@link CallbackRewriter}. */
  private boolean retarget(MethodNode method, MethodInsnNode call) {
    if (call.name.equals("start") && call.desc.equals(CallbackRewriter.OLD_START)) {
      method.instructions.insertBefore(
          call, new TypeInsnNode(Opcodes.CHECKCAST, CallbackRewriter.USER_CONTEXT));
      call.desc = CallbackRewriter.NEW_START;
      return true;
    }
    for (String added : CallbackRewriter.addedTo(call.owner)) {
      if (classes.links(new MethodInsnNode(call.getOpcode(), added, call.name, call.desc))) {
        call.owner = added;
        return true;
      }
    }
    return false;
  }
}
