package dev.landfall.internal.launch;

import dev.landfall.internal.metrics.RunStats;
import dev.landfall.internal.plan.Plan;
import java.time.Duration;

/** A topology that runs, as Nimbus describes and commands it. Thread safe. */
public interface TopologyHandle {
  Plan plan();

  RunStats stats();

  /** The status in Nimbus's words. */
  String status();

  int uptimeSeconds();

  void activate();

  void deactivate();

  void kill(Duration wait);

  default String id() {
    return plan().submission().id();
  }
}
