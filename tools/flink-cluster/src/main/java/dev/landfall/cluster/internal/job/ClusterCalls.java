package dev.landfall.cluster.internal.job;

import java.util.Map;
import java.util.ServiceLoader;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.storm.thrift.TException;

/**
 * Answers a task's call of Nimbus that concerns the whole cluster. The cluster's client does that,
 * and is found through {@link ServiceLoader}, since it depends on this package.
 */
public interface ClusterCalls {
  /**
   * Takes and returns Thrift's bytes.
   *
   * @param settings those of the TaskManager
   * @param caller the task's own job, by which the cluster is known to be the right one
   */
  byte[] answer(Configuration settings, JobID caller, Map<String, Object> conf, byte[] call)
      throws TException;
}
