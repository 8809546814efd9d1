package dev.landfall.conformance.internal.harness;

/**
 * What a rule does with one topology: submit it, give it commands, and wait until its trace is
 * complete. It runs in the driver, which is the JVM that runs the rules' tests.
 */
@FunctionalInterface
public interface Experiment {
  /** Carries out the experiment. The topology is killed afterwards. */
  void conduct(TopologyRun run);
}
