package dev.landfall.internal.supervisor;

import dev.landfall.internal.link.LinkId;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Which of the engine's subtasks in this TaskManager stand for which component. Thread safe. */
public final class SubtaskThreads {
  /** A subtask is known by its thread, since Beam tells a function nothing else of it. */
  public record Subtask(Thread thread, LinkId link, int index) {}

  private final Set<Subtask> all = ConcurrentHashMap.newKeySet();

  void addCurrent(LinkId link, int index) {
    all.removeIf(subtask -> !subtask.thread().isAlive());
    if (link.isOfComponent()) {
      all.add(new Subtask(Thread.currentThread(), link, index));
    }
  }

  /**
   * Returns each kind's in the order of their indexes, in which they pair with the workers here.
   */
  public Map<LinkId, List<Subtask>> byLink() {
    return all.stream()
        .filter(subtask -> subtask.thread().isAlive())
        .sorted(Comparator.comparingInt(Subtask::index))
        .collect(Collectors.groupingBy(Subtask::link));
  }
}
