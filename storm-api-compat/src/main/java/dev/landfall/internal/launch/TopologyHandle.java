package dev.landfall.internal.launch;

import dev.landfall.internal.health.Health;
import dev.landfall.internal.metrics.RunStats;
import dev.landfall.internal.plan.Plan;
import dev.landfall.internal.worker.WorkerAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A topology that runs, as Nimbus describes and commands it. Thread safe. */
public interface TopologyHandle {
  Plan plan();

  RunStats stats();

  /** The status in Nimbus's words. */
  String status();

  int uptimeSeconds();

  /** Returns the workers' addresses, by index. */
  default List<WorkerAddress> workers() {
    return WorkerAddress.inOneJvm(plan());
  }

  void activate();

  void deactivate();

  void kill(Duration wait);

  /** Puts these credentials over the present ones. */
  void addCredentials(Map<String, String> uploaded);

  /** Is empty in a local run, whose workers neither wait nor restart. */
  default Optional<Health> health() {
    return Optional.empty();
  }

  default String id() {
    return plan().submission().id();
  }
}
