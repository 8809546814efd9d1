package dev.landfall.internal.oldstorm;

import org.apache.storm.grouping.LoadAwareCustomStreamGrouping;
import org.apache.storm.grouping.LoadMapping;

/** Is added to a grouping of Storm 1 that takes the load with each tuple. It then goes without. */
public interface OldLoadAwareGrouping extends LoadAwareCustomStreamGrouping {
  @Override
  default void refreshLoad(LoadMapping load) {}
}
