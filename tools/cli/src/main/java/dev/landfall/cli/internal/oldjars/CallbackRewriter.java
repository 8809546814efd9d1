package dev.landfall.cli.internal.oldjars;

import dev.landfall.internal.oldstorm.OldAssigningEmitter;
import dev.landfall.internal.oldstorm.OldLoadAwareGrouping;
import dev.landfall.internal.oldstorm.OldOpaqueEmitter;
import dev.landfall.internal.oldstorm.OldPartitionedEmitter;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Lets Storm call the classes that implement an earlier form of one of its interfaces. */
final class CallbackRewriter {
  static final String USER_CONTEXT = "org/apache/storm/task/WorkerUserContext";
  static final String OLD_START = "(Ljava/util/Map;Lorg/apache/storm/task/WorkerTopologyContext;)V";
  static final String NEW_START = "(Ljava/util/Map;L" + USER_CONTEXT + ";)V";

  private static final String EMIT =
      "(Lorg/apache/storm/trident/topology/TransactionAttempt;Lorg/apache/storm/trident/operation/TridentCollector;Lorg/apache/storm/trident/spout/ISpoutPartition;Ljava/lang/Object;)Ljava/lang/Object;";

  /**
   * An interface for the classes that declare an old callback. Its default methods lead from
   * Storm's new callback to the old one.
   */
  private record AddedInterface(Class<?> type, String method, String descriptor) {
    String name() {
      return Type.getInternalName(type);
    }

    String stormInterface() {
      return Type.getInternalName(type.getInterfaces()[0]);
    }
  }

  private static final List<AddedInterface> ADDED_INTERFACES =
      List.of(
          new AddedInterface(OldOpaqueEmitter.class, "emitPartitionBatch", EMIT),
          new AddedInterface(OldPartitionedEmitter.class, "emitPartitionBatchNew", EMIT),
          new AddedInterface(
              OldAssigningEmitter.class,
              "getPartitionsForTask",
              "(IILjava/lang/Object;)Ljava/util/List;"),
          new AddedInterface(
              OldLoadAwareGrouping.class,
              "chooseTasks",
              "(ILjava/util/List;Lorg/apache/storm/grouping/LoadMapping;)Ljava/util/List;"));

  private final ClassIndex classes;

  CallbackRewriter(ClassIndex classes) {
    this.classes = classes;
  }

  /** Returns the interfaces that have the earlier methods of one of Storm's. */
  static List<String> addedTo(String stormInterface) {
    return ADDED_INTERFACES.stream()
        .filter(each -> each.stormInterface().equals(stormInterface))
        .map(AddedInterface::name)
        .toList();
  }

  /** Returns whether it changed anything. */
  boolean rewrite(ClassNode type) {
    boolean hasChanged = bridgeStart(type);
    for (AddedInterface each : ADDED_INTERFACES) {
      if (ClassIndex.declared(type, each.method(), each.descriptor()).isPresent()
          && classes.isSubtype(type.name, each.stormInterface())) {
        type.interfaces.add(each.name());
        type.signature = null; // It lists the interfaces too, and reflection trusts it.
        hasChanged = true;
      }
    }
    return hasChanged;
  }

  /**
   * Makes {@code getOrderedPartitions} store its argument for an {@link OldAssigningEmitter}. It is
   * applied to every class of a program that has such an emitter, since the emitter may inherit the
   * method.
   */
  static boolean rememberCoordinatorData(ClassNode type) {
    String assigning = Type.getInternalName(OldAssigningEmitter.class);
    Optional<MethodNode> ordering =
        ClassIndex.declared(type, "getOrderedPartitions", "(Ljava/lang/Object;)Ljava/util/List;")
            .filter(method -> method.instructions.size() > 0);
    ordering.ifPresent(
        method -> {
          method.instructions.insert(
              new MethodInsnNode(
                  Opcodes.INVOKESTATIC, assigning, "remember", "(Ljava/lang/Object;)V", true));
          method.instructions.insert(new VarInsnNode(Opcodes.ALOAD, 1));
        });
    return ordering.isPresent();
  }

  /**
   * Gives a worker hook the new {@code start}, which calls the old one. The new one has a default,
   * so Storm would otherwise skip the old one without an error.
   */
  private boolean bridgeStart(ClassNode type) {
    Optional<MethodNode> old = ClassIndex.declared(type, "start", OLD_START);
    if (old.isEmpty()
        || ClassIndex.declared(type, "start", NEW_START).isPresent()
        || !classes.isSubtype(type.name, "org/apache/storm/hooks/IWorkerHook")) {
      return false;
    }
    boolean isInterface = (type.access & Opcodes.ACC_INTERFACE) != 0;
    MethodNode bridge = new MethodNode(Opcodes.ACC_PUBLIC, "start", NEW_START, null, null);
    IntStream.range(0, 3).forEach(local -> bridge.visitVarInsn(Opcodes.ALOAD, local));
    bridge.visitMethodInsn(
        isInterface ? Opcodes.INVOKEINTERFACE : Opcodes.INVOKEVIRTUAL,
        type.name,
        "start",
        OLD_START,
        isInterface);
    bridge.visitInsn(Opcodes.RETURN);
    type.methods.add(bridge);
    return true;
  }
}
