package org.apache.storm;

import java.util.Map;
import org.apache.storm.generated.SubmitOptions;
import org.apache.storm.testing.TrackedTopology;
import org.apache.storm.thrift.TException;
import org.jspecify.annotations.NullMarked;

/** A local cluster that also takes a {@link TrackedTopology}. */
@NullMarked
public interface ILocalClusterTrackedTopologyAware extends ILocalCluster {
  /** Submits the topology with its trackers. */
  ILocalTopology submitTopology(String name, Map<String, Object> conf, TrackedTopology topology)
      throws TException;

  /** Submits the topology with its trackers. */
  ILocalTopology submitTopologyWithOpts(
      String name, Map<String, Object> conf, TrackedTopology topology, SubmitOptions options)
      throws TException;
}
