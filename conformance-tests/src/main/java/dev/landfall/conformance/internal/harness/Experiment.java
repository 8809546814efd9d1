package dev.landfall.conformance.internal.harness;

/**
 * The driver's script for one topology: submit it, steer it, and wait until there is enough to
 * judge.
 */
@FunctionalInterface
public interface Experiment {
  /** Follows the script. The topology is killed afterwards. */
  void conduct(TopologyRun run);
}
