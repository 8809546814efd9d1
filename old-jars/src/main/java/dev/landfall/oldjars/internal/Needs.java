package dev.landfall.oldjars.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.internal.legacy.Missing;
import dev.landfall.internal.plan.Submission;
import java.io.ObjectStreamConstants;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Finds what a submitted topology needs of the things that Storm has removed. */
final class Needs {
  /** The settings from which a worker makes objects by class name. */
  private static final List<String> PLUGINS =
      List.of(
          Config.TOPOLOGY_METRICS_CONSUMER_REGISTER,
          Config.TOPOLOGY_METRICS_REPORTERS,
          Config.TOPOLOGY_AUTO_TASK_HOOKS,
          Config.TOPOLOGY_SPOUT_WAIT_STRATEGY,
          Config.TOPOLOGY_STATE_PROVIDER,
          Config.TOPOLOGY_KRYO_DECORATORS);

  private Needs() {}

  /** Returns the message for the first such thing. */
  static Optional<String> firstMissing(Submission submission, Classes classes, Refusals refusals) {
    Reach reach = new Reach(classes);
    Map<String, Object> conf = submission.conf();
    for (String key : PLUGINS) {
      for (String name : classNames(conf.get(key)).toList()) {
        if (refusals.isMissing(name.replace('.', '/'))) {
          return Optional.of(Missing.ofClass("The setting " + key, name));
        }
        reach.construct(name.replace('.', '/'));
      }
    }
    if (refusals.hasRefused()) {
      byte[] topology = Utils.thriftSerialize(submission.userTopology());
      Set<String> texts = namesAfter(ObjectStreamConstants.TC_STRING, topology);
      for (String name : namesAfter(ObjectStreamConstants.TC_CLASSDESC, topology)) {
        reach.make(name.replace('.', '/'));
        reach.callLambdas(name.replace('.', '/'), texts);
      }
    }
    return reach.firstRefusal();
  }

  private static Stream<String> classNames(@Nullable Object setting) {
    if (setting instanceof List<?> list) {
      return list.stream().flatMap(Needs::classNames);
    }
    if (setting instanceof Map<?, ?> map) {
      return classNames(map.get("class"));
    }
    return setting instanceof String name ? Stream.of(name) : Stream.empty();
  }

  /**
   * Picks names out of Java's serialized form. To deserialize would run the user's code once more,
   * and miss the objects that Trident nests as bytes. A chance match names no class, and so is
   * harmless.
   */
  private static Set<String> namesAfter(byte tag, byte[] bytes) {
    Set<String> names = new TreeSet<>();
    for (int at = 0; at + 3 < bytes.length; at++) {
      int length = Byte.toUnsignedInt(bytes[at + 2]);
      if (bytes[at] == tag && bytes[at + 1] == 0 && at + 3 + length <= bytes.length) {
        names.add(new String(bytes, at + 3, length, UTF_8));
      }
    }
    names.removeIf(
        name ->
            name.isEmpty()
                || !name.chars()
                    .allMatch(
                        each ->
                            each == '.' || (each >= ' ' && Character.isJavaIdentifierPart(each))));
    return names;
  }
}
