package dev.landfall.cli.internal.check;

import dev.landfall.cli.internal.dataflow.ComponentFlow;
import dev.landfall.cli.internal.dataflow.ProgramCode;
import dev.landfall.cli.internal.oldjars.TopologyCode;
import dev.landfall.cli.internal.process.CommandEnvironment;
import dev.landfall.internal.plan.Confs;
import dev.landfall.internal.plan.Submission;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.storm.generated.ComponentObject;
import org.apache.storm.generated.SpoutSpec;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.shade.org.apache.commons.io.input.ClassLoaderObjectInputStream;
import org.apache.storm.spout.ShellSpout;
import org.apache.storm.task.ShellBolt;
import org.apache.storm.topology.IComponent;
import org.apache.storm.trident.planner.SubtopologyBolt;
import org.apache.storm.trident.spout.TridentSpoutExecutor;
import org.apache.storm.utils.Utils;

/**
 * All objects that a task gets when it deserializes one component. They include the user's objects
 * inside wrappers, such as Trident's.
 *
 * @param conf the component's settings, as its tasks get them
 */
record ComponentObjects(
    String id, boolean isSpout, Map<String, Object> conf, List<Object> objects) {
  /** The component cannot be deserialized. A task would fail in the same way. */
  static final class Unreadable extends Exception {
    private static final long serialVersionUID = 1L;

    Unreadable(Throwable cause) {
      super(cause);
    }
  }

  static ComponentObjects of(Submission submission, String id) throws Unreadable {
    StormTopology topology = submission.userTopology();
    SpoutSpec spout = topology.get_spouts().get(id);
    // A copy, because reading a Thrift field of bytes moves its buffer.
    ComponentObject spec =
        (spout != null
                ? spout.get_spout_object()
                : Objects.requireNonNull(topology.get_bolts().get(id)).get_bolt_object())
            .deepCopy();
    return new ComponentObjects(
        id,
        spout != null,
        Confs.ofComponent(submission.conf(), Utils.getComponentCommon(topology, id)),
        switch (spec.getSetField()) {
          case SERIALIZED_JAVA -> read(spec.get_serialized_java());
          case SHELL ->
              List.of(
                  spout != null
                      ? new ShellSpout(spec.get_shell())
                      : new ShellBolt(spec.get_shell()));
          case JAVA_OBJECT -> List.of();
        });
  }

  /** Returns its name as the subject of a sentence. */
  String subject() {
    return (isSpout || has(TridentSpoutExecutor.class) ? "Spout" : "Bolt") + " \"" + id + "\"";
  }

  /**
   * Follows the outermost of the user's spouts or bolts in it. Objects are read from the inside
   * out.
   */
  ComponentFlow flow(TopologyCode code) {
    ProgramCode reached = code.reachedBy(id);
    return objects.stream()
        .filter(each -> each instanceof IComponent && !has(SubtopologyBolt.class))
        .map(each -> each.getClass().getName().replace('.', '/'))
        .filter(reached::isOwn)
        .reduce((inner, outer) -> outer)
        .map(type -> ComponentFlow.of(type, reached))
        .orElse(new ComponentFlow(List.of(), Set.of()));
  }

  <T> Stream<T> all(Class<T> type) {
    return objects.stream().filter(type::isInstance).map(type::cast);
  }

  boolean has(Class<?> type) {
    return objects.stream().anyMatch(type::isInstance);
  }

  /** Returns a constant of one of storm-kafka-client's enums, which have moved between releases. */
  Optional<String> kafkaConstant(String simpleName) {
    return objects.stream()
        .filter(each -> each instanceof Enum<?>)
        .filter(each -> each.getClass().getName().startsWith("org.apache.storm.kafka."))
        .filter(each -> each.getClass().getName().endsWith(simpleName))
        .map(each -> ((Enum<?>) each).name())
        .findFirst();
  }

  @SuppressWarnings("BanSerializableRead") // The user's main has just written these bytes.
  private static List<Object> read(byte[] bytes) throws Unreadable {
    List<Object> objects = new ArrayList<>();
    try (var in =
        new ClassLoaderObjectInputStream(
            CommandEnvironment.current().programLoader(), new ByteArrayInputStream(bytes)) {
          {
            enableResolveObject(true);
          }

          @Override
          protected Object resolveObject(Object object) {
            objects.add(object);
            return object;
          }
        }) {
      in.readObject();
    } catch (IOException | ClassNotFoundException | RuntimeException | LinkageError e) {
      throw new Unreadable(e);
    }
    return objects;
  }
}
