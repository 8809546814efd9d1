package dev.landfall.internal.plan;

import java.io.Serializable;
import java.util.List;

/**
 * One thread's share of a component.
 *
 * @param id the position among all executors, in task order
 * @param index the position among the component's executors
 * @param tasks consecutive task ids
 */
public record ExecutorSpec(int id, String component, int index, List<Integer> tasks, int worker)
    implements Serializable {
  public int firstTask() {
    return tasks.get(0);
  }
}
