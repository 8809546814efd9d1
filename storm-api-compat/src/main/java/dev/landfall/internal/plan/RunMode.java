package dev.landfall.internal.plan;

import java.io.Serializable;

/**
 * How a run is hosted. Whoever translates a plan chooses the mode once, and it travels with the
 * {@link PackedPlan} to each JVM. These four cases are all the legal combinations.
 */
public sealed interface RunMode extends Serializable {
  /** Which executors are sure to share a JVM. */
  Locality locality();

  /**
   * Whether the JVM that launched the run also hosts it, and so ends it and reports its failure.
   */
  default boolean isLocal() {
    return this instanceof Local;
  }

  default boolean isEmbedded() {
    return this instanceof Embedded;
  }

  default boolean isOnCluster() {
    return this instanceof Cluster;
  }

  /**
   * The engine and all tasks run in the JVM that launched the topology: {@code landfall local},
   * {@code LocalCluster}, or the Java API on a local environment. A task that throws ends the run.
   */
  record Local() implements RunMode {
    @Override
    public Locality locality() {
      return Locality.ONE_JVM;
    }
  }

  /**
   * The Java API has submitted the topology to a remote engine. A task that throws fails the job.
   */
  record Remote() implements RunMode {
    @Override
    public Locality locality() {
      return Locality.ANY;
    }
  }

  /** The topology is part of a native Flink or Beam program. A task that throws fails the job. */
  record Embedded(Locality locality) implements RunMode {}

  /**
   * A job of {@code landfall jar} or {@code landfall package}. Each worker is a process, and the
   * topology master activates and kills it. A task that throws is re-created in place if that is
   * clean. Any other failure replaces the worker.
   */
  record Cluster() implements RunMode {
    @Override
    public Locality locality() {
      return Locality.BY_WORKER;
    }
  }
}
