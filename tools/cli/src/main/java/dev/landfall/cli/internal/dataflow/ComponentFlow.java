package dev.landfall.cli.internal.dataflow;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * What follows from the way of a tuple through a bolt's {@code execute}, or from a spout's {@code
 * nextTuple}.
 *
 * @param state the fields in which it keeps something of one tuple for a later one, as paths from
 *     the component
 */
public record ComponentFlow(List<String> state, Set<EmittedValue> emits) {
  private static final Pattern ENTRY =
      Pattern.compile(
          "\\((Lorg/apache/storm/(tuple/Tuple|windowing/TupleWindow);(Lorg/apache/storm/topology/BasicOutputCollector;)?)?\\)V");

  /** {@code type} is the class of the user's spout or bolt. */
  public static ComponentFlow of(String type, ProgramCode code) {
    // Storm's base class hands each tuple to one of two methods.
    List<String> names =
        code.isSubtype(type, "org/apache/storm/topology/base/BaseTickTupleAwareRichBolt")
            ? List.of("execute", "process", "onTickTuple")
            : List.of("execute", "nextTuple");
    List<MethodNode> entries =
        code.hierarchy(type).stream()
            .flatMap(each -> each.methods.stream())
            .filter(method -> names.contains(method.name) && ENTRY.matcher(method.desc).matches())
            .filter(method -> method.name.equals("nextTuple") || !method.desc.equals("()V"))
            .toList();
    List<FlowValue> arguments =
        List.of(
            FlowValue.of(Fact.Place.COMPONENT),
            new FlowValue(1, Set.of(Fact.Input.TUPLE), Set.of(Fact.Input.DATA)),
            FlowValue.UNKNOWN);
    Execution execution = new Execution(type, code);
    Set<Fact.Place> filled = new HashSet<>();
    for (MethodNode entry : entries) {
      filled.addAll(
          execution
              .call(
                  new MethodInsnNode(Opcodes.INVOKEVIRTUAL, type, entry.name, entry.desc),
                  arguments.subList(0, 1 + Type.getArgumentCount(entry.desc)),
                  Changes.NONE)
              .changes()
              .filled());
    }
    return new ComponentFlow(
        execution.memory.state(
            filled, type, code.isSubtype(type, "org/apache/storm/topology/IBasicBolt")),
        execution.emits);
  }
}
