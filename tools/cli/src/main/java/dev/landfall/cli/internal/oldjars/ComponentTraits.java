package dev.landfall.cli.internal.oldjars;

import dev.landfall.cli.internal.oldjars.Linker.ResolvedMethod;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * What a component does, as far as the code that it can reach in the user's jars shows.
 *
 * @param emitsIds whether it ever gives a spout's collector a message id
 * @param reachesOutside whether it opens a file, a connection or a process
 * @param filledFields the maps and collections of a bolt's own class that it adds to
 */
public record ComponentTraits(boolean emitsIds, boolean reachesOutside, List<String> filledFields) {
  private static final Pattern OUTSIDE =
      Pattern.compile(
          "java/(net|sql|rmi|nio/(file|channels))/.*|java/io/(File|RandomAccess).*|javax/(net|sql|naming|jms)/.*|java/lang/Process.*|org/apache/storm/shade/org/apache/(curator|zookeeper)/.*");
  private static final Set<String> ADDERS =
      Set.of("add", "addAll", "compute", "computeIfAbsent", "merge", "offer", "put", "putIfAbsent");
  private static final Set<String> SETUP =
      Set.of("<init>", "<clinit>", "prepare", "getComponentConfiguration");

  static ComponentTraits of(List<ResolvedMethod> methods, Linker linker, Predicate<String> isOwn) {
    List<MethodInsnNode> calls =
        methods.stream().flatMap(each -> instructions(each, MethodInsnNode.class)).toList();
    return new ComponentTraits(
        calls.stream().anyMatch(ComponentTraits::emitsId),
        calls.stream().anyMatch(call -> OUTSIDE.matcher(call.owner).matches()),
        methods.stream()
            .filter(each -> isOwn.test(each.owner().name) && !SETUP.contains(each.method().name))
            .filter(
                each -> linker.isSubtype(each.owner().name, "org/apache/storm/topology/IComponent"))
            .flatMap(each -> filledBy(each, linker))
            .distinct()
            .sorted()
            .toList());
  }

  private static boolean emitsId(MethodInsnNode call) {
    return call.owner.endsWith("SpoutOutputCollector")
        && call.name.startsWith("emit")
        && call.desc.contains("Ljava/lang/Object;)");
  }

  /** A method that reads such a field, and adds to something of its type, is taken to fill it. */
  private static Stream<String> filledBy(ResolvedMethod member, Linker linker) {
    List<String> addedTo =
        instructions(member, MethodInsnNode.class)
            .filter(call -> ADDERS.contains(call.name))
            .map(call -> call.owner)
            .filter(
                type ->
                    linker.isSubtype(type, "java/util/Map")
                        || linker.isSubtype(type, "java/util/Collection"))
            .toList();
    return instructions(member, FieldInsnNode.class)
        .filter(
            field ->
                field.getOpcode() == Opcodes.GETFIELD || field.getOpcode() == Opcodes.GETSTATIC)
        .filter(field -> field.owner.equals(member.owner().name))
        .filter(field -> addedTo.contains(Type.getType(field.desc).getInternalName()))
        .map(field -> field.name);
  }

  private static <T extends AbstractInsnNode> Stream<T> instructions(
      ResolvedMethod member, Class<T> type) {
    return Stream.of(member.method().instructions.toArray())
        .filter(type::isInstance)
        .map(type::cast);
  }
}
