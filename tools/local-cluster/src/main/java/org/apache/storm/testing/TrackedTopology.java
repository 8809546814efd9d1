package org.apache.storm.testing;

import dev.landfall.localcluster.internal.Tracking;
import org.apache.storm.ILocalCluster;
import org.apache.storm.Testing;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.utils.Time;
import org.jspecify.annotations.NullMarked;

/** A topology whose test can wait until what its spouts emitted has been worked off. */
@NullMarked
public class TrackedTopology {
  private final ILocalCluster cluster;
  private final Tracking tracking;
  private final StormTopology topology;
  private int awaitedEmits;

  /** Wraps a copy of {@code topology}. The cluster must have been built {@code withTracked}. */
  public TrackedTopology(StormTopology topology, ILocalCluster cluster) {
    this.cluster = cluster;
    tracking = Tracking.of(cluster.getTrackedId());
    this.topology = tracking.wrapSpouts(topology);
  }

  /** Returns the topology to submit. */
  public StormTopology getTopology() {
    return topology;
  }

  public ILocalCluster getCluster() {
    return cluster;
  }

  /** Waits for one more emit. */
  public void trackedWait() {
    trackedWait(1);
  }

  /** Waits for at most {@link Testing#TEST_TIMEOUT_MS}. */
  public void trackedWait(int emits) {
    trackedWait(emits, Testing.TEST_TIMEOUT_MS);
  }

  /**
   * Waits until the spouts have emitted that many more tuples, and no tuple or ack is on its way.
   */
  public void trackedWait(int emits, int timeoutMs) {
    int target = awaitedEmits + emits;
    Testing.whileTimeout(
        timeoutMs,
        () -> !tracking.restsAt(target),
        () -> {
          if (Time.isSimulating()) {
            Time.advanceTimeSecs(1);
          }
        });
    awaitedEmits = target;
  }

  /** Returns {@code spout-emitted}. */
  public int globalAmt(String key) {
    return tracking.amount(key);
  }
}
