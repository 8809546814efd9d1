package dev.landfall.conformance;

import java.util.Set;

/**
 * Something that runs Storm topologies, seen from the command line.
 *
 * <p>The suite finds engines through {@link java.util.ServiceLoader}. It starts one process that
 * runs many topologies, several at a time, and one more for each rule that ends the process.
 */
public interface Engine {
  /** The name that selects this engine and heads its column, without commas or spaces. */
  String name();

  /**
   * Returns the command that does for {@code launch} what {@code storm local} would. The suite sets
   * the working directory and the redirects, and starts it. Standard input must reach {@code main}.
   */
  ProcessBuilder local(Launch launch);

  /** Where this engine departs from Storm. The suite then demands the other behaviour of it. */
  default Set<Difference> differences() {
    return Set.of();
  }

  /**
   * Whether the command does what {@code storm jar} would instead, on a cluster that shares this
   * file system and has room for four topologies of three workers. Rules that speak of a local run
   * then take their cluster form, and storm.yaml names a ZooKeeper and a DRPC server on loopback.
   */
  default boolean isCluster() {
    return false;
  }
}
