package dev.landfall.internal.plan;

/** What an engine promises of the JVMs in which it runs a plan's executors. */
public enum Locality {
  /** All are in one. */
  ONE_JVM,
  /** Those of a worker are in one, and the engine carries only what passes between workers. */
  BY_WORKER,
  /** Each may be in any. */
  ANY
}
