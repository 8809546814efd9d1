package dev.landfall.conformance.internal.harness;

/**
 * Why a {@link Rule} reaches code on a Flink cluster that it does not reach in a local run.
 *
 * <p>A submit to a cluster takes seconds, so the Maven profile {@code full} runs a rule there only
 * if the rule names such a reason. The profile {@code exhaustive} runs all that is left.
 */
public enum ClusterPath {
  /** The rule demands other behaviour on a cluster, which docs/semantics.md lists. */
  CLUSTER_FORM(false),
  /**
   * The rule needs what a worker's process gets from the job: classes, resources, commands or a
   * Nimbus.
   */
  WORKER_PROCESS(false),
  /** The rule stands for a feature, such as Trident or Kryo, whose tuples pass between workers. */
  SEVERAL_WORKERS(false),
  /** The rule is about acks. It has two workers on a cluster, so that they cross processes. */
  ACKING(false),
  /** The rule is about how the engine carries tuples between workers: where to, whole, in order. */
  TRANSPORT(true);

  private final boolean differsByEngine;

  ClusterPath(boolean differsByEngine) {
    this.differsByEngine = differsByEngine;
  }

  /**
   * Returns whether the rule's subject is other code on Beam than on Flink. If it is not, the
   * profile {@code full} runs the rule on Flink alone.
   */
  public boolean differsByEngine() {
    return differsByEngine;
  }
}
