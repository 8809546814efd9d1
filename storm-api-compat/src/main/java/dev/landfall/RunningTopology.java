package dev.landfall;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * Controls a topology that an engine runs. All methods may be called from any thread.
 *
 * <p>Activating, deactivating and draining need the tasks to run in this JVM. For a job on a remote
 * cluster, {@link #close} cancels the job and the other commands throw {@link
 * UnsupportedOperationException}.
 */
public interface RunningTopology extends AutoCloseable {
  /** Returns the id that tasks get from {@code TopologyContext.getStormId()}. */
  String id();

  /** Lets the spouts emit again. */
  void activate();

  /** Stops calling {@code nextTuple}. Spouts still get their acks and fails. */
  void deactivate();

  /** Deactivates the topology and returns; it shuts down when {@code wait} has passed. */
  void kill(Duration wait);

  /**
   * Returns a future that completes when the topology has shut down, with a {@link
   * TopologyFailedException} if a task or the engine failed.
   */
  CompletableFuture<Void> termination();

  /**
   * Deactivates the topology, gives tuples in flight up to five seconds to finish, shuts it down
   * and waits for that.
   *
   * @throws TopologyFailedException if a task or the engine has failed
   */
  @Override
  void close();
}
