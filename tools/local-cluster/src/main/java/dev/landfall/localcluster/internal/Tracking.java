package dev.landfall.localcluster.internal;

import dev.landfall.internal.nimbus.InProcessCluster;
import dev.landfall.internal.nimbus.Unsupported;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.storm.Thrift;
import org.apache.storm.generated.SpoutSpec;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.testing.SpoutTracker;
import org.apache.storm.topology.IRichSpout;
import org.apache.storm.utils.RegisteredGlobalState;
import org.jspecify.annotations.Nullable;

/** The state of one tracked cluster. Storm's {@link SpoutTracker} counts into it by its id. */
public final class Tracking {
  private static final String EMITTED = "spout-emitted";
  private static final Duration IDLE_WAIT = Duration.ofMillis(100);
  private static final Map<String, Tracking> BY_ID = new ConcurrentHashMap<>();

  private final String id;
  private final InProcessCluster cluster;
  private final AtomicInteger emitted = new AtomicInteger();

  private Tracking(String id, InProcessCluster cluster) {
    this.id = id;
    this.cluster = cluster;
  }

  public static void begin(String id, InProcessCluster cluster) {
    Tracking tracking = new Tracking(id, cluster);
    BY_ID.put(id, tracking);
    RegisteredGlobalState.setState(
        id,
        new ConcurrentHashMap<>(
            Map.of(EMITTED, tracking.emitted, "processed", new AtomicInteger())));
  }

  public static void end(String id) {
    BY_ID.remove(id);
    RegisteredGlobalState.clearState(id);
  }

  public static Tracking of(@Nullable String id) {
    Tracking tracking = id == null ? null : BY_ID.get(id);
    if (tracking == null) {
      throw new IllegalStateException(
          "The cluster is closed, or does not track. Build it with withTracked().");
    }
    return tracking;
  }

  public StormTopology wrapSpouts(StormTopology topology) {
    StormTopology copy = topology.deepCopy();
    for (SpoutSpec spout : copy.get_spouts().values()) {
      spout.set_spout_object(
          Thrift.serializeComponentObject(
              new SpoutTracker(
                  (IRichSpout) Thrift.deserializeComponentObject(spout.get_spout_object()), id)));
    }
    return copy;
  }

  public int amount(String key) {
    if (!key.equals(EMITTED)) {
      throw new Unsupported(
          "globalAmt(\"" + key + "\")",
          "It counts the ackers' messages, and no acker runs. Use trackedWait, or getTopologyInfo.");
    }
    return emitted.get();
  }

  /** Whether the spouts have emitted exactly that many tuples, and all that followed is done. */
  public boolean restsAt(int emits) {
    boolean wasThere = emitted.get() == emits;
    return cluster.awaitIdle(IDLE_WAIT) && wasThere && emitted.get() == emits;
  }
}
