package dev.landfall.internal.plan;

/** What an engine promises about the JVMs in which it runs a plan's executors. */
public enum Locality {
  /** All executors are in one JVM. */
  ONE_JVM,
  /** Each worker's executors share a JVM, and the engine carries only batches between workers. */
  BY_WORKER,
  /** Each executor may be in any JVM. */
  ANY;

  public static Locality of(boolean isInOneJvm) {
    return isInOneJvm ? ONE_JVM : ANY;
  }
}
