package dev.landfall.cli.internal.oldjars;

import dev.landfall.cli.internal.oldjars.Linker.ResolvedMethod;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * What a component does, as far as the code that it can reach in the user's jars shows.
 *
 * @param emitsIds whether it ever gives a spout's collector a message id
 * @param reachesOutside whether it opens a file, a connection or a process
 */
public record ComponentTraits(boolean emitsIds, boolean reachesOutside) {
  private static final Pattern OUTSIDE =
      Pattern.compile(
          "java/(net|sql|rmi|nio/(file|channels))/.*|java/io/(File|RandomAccess).*|javax/(net|sql|naming|jms)/.*|java/lang/Process.*|org/apache/storm/shade/org/apache/(curator|zookeeper)/.*");

  static ComponentTraits of(List<ResolvedMethod> methods) {
    List<MethodInsnNode> calls =
        methods.stream()
            .flatMap(each -> Stream.of(each.method().instructions.toArray()))
            .filter(MethodInsnNode.class::isInstance)
            .map(MethodInsnNode.class::cast)
            .toList();
    return new ComponentTraits(
        calls.stream().anyMatch(ComponentTraits::emitsId),
        calls.stream().anyMatch(call -> OUTSIDE.matcher(call.owner).matches()));
  }

  private static boolean emitsId(MethodInsnNode call) {
    return call.owner.endsWith("SpoutOutputCollector")
        && call.name.startsWith("emit")
        && call.desc.contains("Ljava/lang/Object;)");
  }
}
