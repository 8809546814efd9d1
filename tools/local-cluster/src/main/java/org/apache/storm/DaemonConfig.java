package org.apache.storm;

import org.apache.storm.validation.Validated;
import org.jspecify.annotations.NullMarked;

/**
 * The keys with which tests tune the daemons of a {@link LocalCluster}, so that such tests compile.
 * No daemon runs, so most have no effect. A jar that bundles storm-server names this class as a
 * {@link Validated} service.
 */
@NullMarked
public class DaemonConfig implements Validated {
  public static final String DEV_ZOOKEEPER_PATH = "dev.zookeeper.path";
  public static final String DRPC_REQUEST_TIMEOUT_SECS = "drpc.request.timeout.secs";
  public static final String NIMBUS_CLEANUP_INBOX_FREQ_SECS = "nimbus.cleanup.inbox.freq.secs";
  public static final String NIMBUS_CREDENTIAL_RENEW_FREQ_SECS =
      "nimbus.credential.renewers.freq.secs";
  public static final String NIMBUS_EXECUTORS_PER_TOPOLOGY = "nimbus.executors.perTopology";
  public static final String NIMBUS_MONITOR_FREQ_SECS = "nimbus.monitor.freq.secs";
  public static final String NIMBUS_SLOTS_PER_TOPOLOGY = "nimbus.slots.perTopology";
  public static final String NIMBUS_SUPERVISOR_TIMEOUT_SECS = "nimbus.supervisor.timeout.secs";
  public static final String NIMBUS_TASK_LAUNCH_SECS = "nimbus.task.launch.secs";
  public static final String NIMBUS_TASK_TIMEOUT_SECS = "nimbus.task.timeout.secs";
  public static final String RESOURCE_AWARE_SCHEDULER_PRIORITY_STRATEGY =
      "resource.aware.scheduler.priority.strategy";
  public static final String STORM_METRIC_STORE_CLASS = "storm.metricstore.class";
  public static final String STORM_ROCKSDB_LOCATION = "storm.metricstore.rocksdb.location";
  public static final String STORM_SCHEDULER = "storm.scheduler";
  public static final String SUPERVISOR_ENABLE = "supervisor.enable";
  public static final String SUPERVISOR_HEARTBEAT_FREQUENCY_SECS =
      "supervisor.heartbeat.frequency.secs";
  public static final String SUPERVISOR_MONITOR_FREQUENCY_SECS =
      "supervisor.monitor.frequency.secs";
  public static final String SUPERVISOR_SCHEDULER_META = "supervisor.scheduler.meta";
  public static final String SUPERVISOR_SLOTS_PORTS = "supervisor.slots.ports";
  public static final String SUPERVISOR_WORKER_START_TIMEOUT_SECS =
      "supervisor.worker.start.timeout.secs";
}
