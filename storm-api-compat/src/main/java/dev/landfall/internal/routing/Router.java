package dev.landfall.internal.routing;

import java.util.List;
import java.util.function.IntFunction;
import org.apache.storm.grouping.LoadMapping;

/** One sending executor's grouper for one subscription. */
public interface Router {
  /** Adds to {@code chosen} each task that gets a copy of {@code values}. */
  void choose(int sender, List<Object> values, List<Integer> chosen);

  /** Lets a shuffle pass over its {@link SlowTargets}. Called before the first tuple, or never. */
  default void followLoad(IntFunction<Load> loadOfTask) {}

  /** Passes on the receivers' queue loads. Called from a timer thread, as in Storm. */
  default void refreshLoad(LoadMapping load) {}

  /** A router that gives each tuple to exactly one task. */
  interface ToOneTask extends Router {
    int choose(List<Object> values);

    @Override
    default void choose(int sender, List<Object> values, List<Integer> chosen) {
      chosen.add(choose(values));
    }
  }
}
