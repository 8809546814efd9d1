package dev.landfall.internal.routing;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.storm.grouping.CustomStreamGrouping;
import org.apache.storm.grouping.LoadAwareCustomStreamGrouping;
import org.apache.storm.grouping.LoadMapping;

/** Asks a {@link CustomStreamGrouping}, and refuses a task that no edge leads to. */
final class CustomRouter implements Router {
  private final CustomStreamGrouping grouping;
  private final Binding binding;

  CustomRouter(CustomStreamGrouping grouping, Binding binding) {
    this.grouping = grouping;
    this.binding = binding;
    grouping.prepare(binding.context(), binding.stream(), new ArrayList<>(binding.targets()));
  }

  @Override
  public void choose(int sender, List<Object> values, List<Integer> chosen) {
    List<Integer> answer = grouping.chooseTasks(sender, values);
    requireNonNull(
        answer, () -> describe() + ", which returned null. Return an empty list to drop a tuple.");
    for (Integer task : answer) {
      if (Collections.binarySearch(binding.targets(), task) < 0) {
        throw new IllegalArgumentException(
            "%s, which chose task %d. That task does not subscribe: choose among the target tasks given to prepare, %s."
                .formatted(describe(), task, binding.targets()));
      }
      chosen.add(task);
    }
  }

  @Override
  public void refreshLoad(LoadMapping load) {
    if (grouping instanceof LoadAwareCustomStreamGrouping aware) {
      aware.refreshLoad(load);
    }
  }

  private String describe() {
    return binding.describe() + " by " + grouping.getClass().getName();
  }
}
