package dev.landfall.internal.state;

import static java.util.Objects.requireNonNull;

import dev.landfall.internal.plan.Component;
import dev.landfall.internal.plan.DurableState;
import dev.landfall.internal.plan.Plan;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.spout.CheckpointSpout;
import org.apache.storm.utils.ObjectReader;
import org.apache.storm.utils.Utils;

/**
 * Says whose state a checkpoint or savepoint has. That holds it as JSON, with the version of the
 * whole format.
 *
 * @param tasks the task ids of each component with state, by the tasks' index
 */
public record StateManifest(String topology, Map<String, List<Integer>> tasks)
    implements Serializable {
  private static final int VERSION = 1;

  public static StateManifest of(Plan plan) {
    Map<String, List<Integer>> tasks = new TreeMap<>();
    DurableState.componentsOf(plan)
        .forEach(component -> tasks.put(component.id(), List.copyOf(component.tasks())));
    return new StateManifest(plan.submission().name(), tasks);
  }

  /** Returns the key under which an engine keeps a task's state. */
  public static String keyOf(String component, int index) {
    return index + ":" + component;
  }

  public static String keyOf(Plan plan, int task) {
    Component component = plan.component(plan.executorOf(task).component());
    return keyOf(component.id(), task - component.tasks().get(0));
  }

  public static StateManifest parse(String json) {
    Map<String, Object> fields = Utils.parseJson(json);
    if (ObjectReader.getInt(fields.get("version")) != VERSION) {
      throw new SavepointException(
          "The savepoint is from a later Landfall. Open it with that release.");
    }
    Map<String, List<Integer>> tasks = new TreeMap<>();
    ((Map<?, ?>) requireNonNull(fields.get("tasks")))
        .forEach(
            (component, ids) ->
                tasks.put(
                    component.toString(),
                    ((List<?>) ids).stream().map(ObjectReader::getInt).toList()));
    return new StateManifest(String.valueOf(fields.get("topology")), tasks);
  }

  public String toJson() {
    return JSONValue.toJSONString(
        new TreeMap<>(Map.of("version", VERSION, "topology", topology, "tasks", tasks)));
  }

  /** Refuses this saved state unless {@code next} has a place for all of it. */
  public void requireFit(StateManifest next) {
    String remedy = "add --drop-state, or with Flink's client --allowNonRestoredState.";
    if (!topology.equals(next.topology)) {
      throw new SavepointException(
          "The savepoint is of topology \"%s\", and this is \"%s\". Give another savepoint. To take only the state that fits, %s"
              .formatted(topology, next.topology, remedy));
    }
    List<String> problems =
        misfits(next)
            .filter(component -> !component.equals(CheckpointSpout.CHECKPOINT_COMPONENT_ID))
            .map(
                component ->
                    next.tasks.containsKey(component)
                        ? "\"%s\" had %d tasks and now has %d"
                            .formatted(component, countOf(component), next.countOf(component))
                        : "\"%s\" is no longer a stateful bolt that keeps its state in checkpoints"
                            .formatted(component))
            .toList();
    if (!problems.isEmpty()) {
      throw new SavepointException(
          "The savepoint does not fit: %s. Change that back. To start without that state, %s"
              .formatted(String.join("; ", problems), remedy));
    }
  }

  public List<String> keys() {
    return keysOf(tasks.keySet().stream());
  }

  /** Returns the keys of the saved state for which {@code next} has no place. */
  public List<String> keysDroppedBy(StateManifest next) {
    return keysOf(misfits(next));
  }

  private List<String> keysOf(Stream<String> components) {
    return components
        .flatMap(
            component ->
                IntStream.range(0, countOf(component)).mapToObj(index -> keyOf(component, index)))
        .toList();
  }

  private Stream<String> misfits(StateManifest next) {
    return tasks.keySet().stream()
        .filter(component -> countOf(component) != next.countOf(component));
  }

  private int countOf(String component) {
    return tasks.getOrDefault(component, List.of()).size();
  }
}
