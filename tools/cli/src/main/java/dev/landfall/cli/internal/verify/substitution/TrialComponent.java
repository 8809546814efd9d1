package dev.landfall.cli.internal.verify.substitution;

import static java.util.Objects.requireNonNull;

import dev.landfall.cli.internal.program.StormFields;
import dev.landfall.internal.executor.ObjectGraph;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.storm.drpc.DRPCSpout;
import org.apache.storm.generated.ComponentObject;
import org.apache.storm.spout.CheckpointSpout;
import org.apache.storm.trident.planner.SubtopologyBolt;
import org.apache.storm.trident.spout.TridentSpoutCoordinator;
import org.apache.storm.trident.spout.TridentSpoutExecutor;
import org.apache.storm.trident.testing.LRUMemoryMapState;
import org.apache.storm.trident.testing.MemoryMapState;
import org.apache.storm.trident.topology.MasterBatchCoordinator;
import org.apache.storm.trident.windowing.InMemoryWindowsStoreFactory;
import org.apache.storm.trident.windowing.WindowsStateFactory;
import org.apache.storm.trident.windowing.WindowsStoreFactory;
import org.apache.storm.utils.Utils;

/**
 * One component, and what a trial must know of it.
 *
 * @param objects the objects in it, itself first
 */
record TrialComponent(String id, Role role, ComponentObject object, List<Object> objects) {
  private static final Set<Class<?>> IN_MEMORY =
      Set.of(
          MemoryMapState.Factory.class,
          LRUMemoryMapState.Factory.class,
          WindowsStateFactory.class,
          InMemoryWindowsStoreFactory.class);

  enum Role {
    SPOUT,
    /** Would take the requests of real clients, so it gets the user's instead. */
    DRPC_SPOUT,
    BOLT,
    /** Storm's own, for stateful bolts. */
    CHECKPOINTS,
    /** The master or a spout's coordinator, which both hold the user's spout. */
    TRIDENT_COORDINATOR,
    /** The bolt in which the user's spout emits. */
    TRIDENT_SPOUT,
    TRIDENT_BOLT
  }

  static TrialComponent of(String id, boolean isSpout, ComponentObject object) {
    List<Object> objects = ObjectGraph.of(Utils.getSetComponentObject(object));
    return new TrialComponent(id, roleOf(isSpout, objects), object, objects);
  }

  private static Role roleOf(boolean isSpout, List<Object> objects) {
    if (has(objects, MasterBatchCoordinator.class) || has(objects, TridentSpoutCoordinator.class)) {
      return Role.TRIDENT_COORDINATOR;
    } else if (has(objects, TridentSpoutExecutor.class)) {
      return Role.TRIDENT_SPOUT;
    } else if (has(objects, SubtopologyBolt.class)) {
      return Role.TRIDENT_BOLT;
    } else if (!isSpout) {
      return Role.BOLT;
    } else if (has(objects, CheckpointSpout.class)) {
      return Role.CHECKPOINTS;
    }
    return has(objects, DRPCSpout.class) ? Role.DRPC_SPOUT : Role.SPOUT;
  }

  boolean isRecorded() {
    return role == Role.SPOUT || role == Role.TRIDENT_SPOUT;
  }

  boolean isUsersBolt() {
    return role == Role.BOLT || role == Role.TRIDENT_BOLT;
  }

  boolean canBeStubbed() {
    return role != Role.CHECKPOINTS && role != Role.TRIDENT_COORDINATOR;
  }

  /** The name by which Trident knows the spout in this component, if there is one. */
  Stream<String> stateId() {
    return all(objects, TridentSpoutExecutor.class)
        .map(
            spout ->
                (String)
                    requireNonNull(
                        StormFields.read(TridentSpoutExecutor.class, "txStateId", spout)));
  }

  Stream<String> drpcFunction() {
    return all(objects, DRPCSpout.class).map(DRPCSpout::get_function).limit(1);
  }

  /** Returns the class of a Trident state of its own that is not known to be in memory. */
  Optional<String> persistentState() {
    return all(objects, SubtopologyBolt.class)
        .flatMap(StormFields::nodesOf)
        .flatMap(
            node ->
                Stream.<Object>concat(
                    Stream.ofNullable(node.stateInfo).map(info -> info.spec.stateFactory),
                    all(ObjectGraph.of(node), WindowsStoreFactory.class)))
        .map(Object::getClass)
        .filter(type -> !IN_MEMORY.contains(type))
        .map(
            type ->
                type.isHidden() ? "a lambda of " + type.getNestHost().getName() : type.getName())
        .findFirst();
  }

  private static boolean has(List<Object> objects, Class<?> type) {
    return objects.stream().anyMatch(type::isInstance);
  }

  private static <T> Stream<T> all(List<Object> objects, Class<T> type) {
    return objects.stream().filter(type::isInstance).map(type::cast);
  }
}
