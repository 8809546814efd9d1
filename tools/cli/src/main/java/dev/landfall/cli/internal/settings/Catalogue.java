package dev.landfall.cli.internal.settings;

import static java.util.stream.Collectors.toUnmodifiableMap;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The one list of Storm's settings and their effects. */
final class Catalogue {
  static final List<KeyGroup> GROUPS =
      Stream.of(KeysWithEffect.GROUPS, KeysOfWorkerProcess.GROUPS, KeysWithoutEffect.GROUPS)
          .flatMap(List::stream)
          .toList();

  /**
   * The keys that have another effect under the Resource Aware Scheduler. Each is also in another
   * group, which applies under any other scheduler.
   */
  static final KeyGroup RESOURCE_AWARE =
      new KeyGroup(
          Effect.TRANSLATED,
          "The numbers of ackers and event loggers follow from memory, as under the Resource Aware Scheduler, and so does the size of a worker on a cluster, but not the place of a task. Keep it, so that task ids stay.",
          """
          storm.scheduler topology.component.resources.onheap.memory.mb
          topology.component.resources.offheap.memory.mb topology.component.resources.map
          topology.acker.resources.onheap.memory.mb topology.acker.resources.offheap.memory.mb
          topology.worker.max.heap.size.mb worker.heap.memory.mb
          topology.ras.acker.executors.per.worker
          """);

  private static final Map<String, KeyGroup> BY_KEY =
      GROUPS.stream()
          .flatMap(group -> group.keys().stream().map(key -> Map.entry(key, group)))
          .collect(toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

  private Catalogue() {}

  /** Returns the group of exactly that key, under any scheduler but the Resource Aware one. */
  static Optional<KeyGroup> find(String key) {
    return Optional.ofNullable(BY_KEY.get(key));
  }

  /**
   * Returns the {@code topology.} key that one slip of the hand would turn into {@code unknown}.
   * Two slips would catch keys of the application's own, such as {@code topology.tags}. Keys
   * without effect are left out, as their spelling does not matter.
   */
  static Optional<String> probablyMeant(String unknown) {
    return GROUPS.stream()
        .filter(group -> group.effect() != Effect.NONE)
        .flatMap(group -> group.keys().stream())
        .filter(key -> key.startsWith("topology.") && differByOneSlip(key, unknown))
        .findFirst();
  }

  /** A slip is a character that is missing, extra or wrong, or two neighbours swapped. */
  private static boolean differByOneSlip(String first, String second) {
    int shorter = Math.min(first.length(), second.length());
    int head = 0;
    while (head < shorter && first.charAt(head) == second.charAt(head)) {
      head++;
    }
    int tail = 0;
    while (head + tail < shorter
        && first.charAt(first.length() - 1 - tail) == second.charAt(second.length() - 1 - tail)) {
      tail++;
    }
    String one = first.substring(head, first.length() - tail);
    String other = second.substring(head, second.length() - tail);
    return Math.max(one.length(), other.length()) == 1
        || (one.length() == 2 && other.contentEquals(new StringBuilder(one).reverse()));
  }
}
