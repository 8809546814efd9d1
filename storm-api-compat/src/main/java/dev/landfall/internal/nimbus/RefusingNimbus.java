package dev.landfall.internal.nimbus;

import java.nio.ByteBuffer;
import java.util.List;
import org.apache.storm.generated.LogConfig;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.OwnerResourceSummary;
import org.apache.storm.generated.ProfileAction;
import org.apache.storm.generated.ProfileRequest;
import org.apache.storm.generated.RebalanceOptions;
import org.apache.storm.generated.SupervisorAssignments;
import org.apache.storm.generated.SupervisorPageInfo;
import org.apache.storm.generated.SupervisorWorkerHeartbeat;
import org.apache.storm.generated.SupervisorWorkerHeartbeats;
import org.apache.storm.generated.TopologyHistoryInfo;
import org.apache.storm.generated.WorkerMetrics;
import org.apache.storm.thrift.TException;

/** The calls of Nimbus that have no counterpart. Each throws with its name and the reason. */
public abstract class RefusingNimbus implements Nimbus.Iface {
  protected static final String DAEMONS =
      "Storm's daemons do not run, so there are no supervisors, slots or UI.";
  private static final String LOGS =
      "A local run has the log levels of its JVM. Set them in the Log4j configuration.";

  protected static UnsupportedOperationException refusal(String call, String reason) {
    return new Unsupported(call, reason);
  }

  @Override
  public void rebalance(String name, RebalanceOptions options) throws TException {
    throw refusal("rebalance", "Kill the topology, and submit it with the new parallelism.");
  }

  @Override
  public void setLogConfig(String name, LogConfig config) throws TException {
    throw refusal("setLogConfig", LOGS);
  }

  @Override
  public LogConfig getLogConfig(String name) throws TException {
    throw refusal("getLogConfig", LOGS);
  }

  @Override
  public void debug(String name, String component, boolean enable, double samplingPercentage)
      throws TException {
    throw refusal("debug", DAEMONS);
  }

  @Override
  public void setWorkerProfiler(String id, ProfileRequest request) throws TException {
    throw refusal("setWorkerProfiler", DAEMONS);
  }

  @Override
  public List<ProfileRequest> getComponentPendingProfileActions(
      String id, String component, ProfileAction action) throws TException {
    throw refusal("getComponentPendingProfileActions", DAEMONS);
  }

  @Override
  public ByteBuffer downloadChunk(String id) throws TException {
    throw refusal("downloadChunk", "A topology's jars travel with its job.");
  }

  @Override
  public SupervisorPageInfo getSupervisorPageInfo(String id, String host, boolean includesSystem)
      throws TException {
    throw refusal("getSupervisorPageInfo", DAEMONS);
  }

  @Override
  public TopologyHistoryInfo getTopologyHistory(String user) throws TException {
    throw refusal("getTopologyHistory", DAEMONS);
  }

  @Override
  public List<OwnerResourceSummary> getOwnerResourceSummaries(String owner) throws TException {
    throw refusal("getOwnerResourceSummaries", DAEMONS);
  }

  @Override
  public SupervisorAssignments getSupervisorAssignments(String node) throws TException {
    throw refusal("getSupervisorAssignments", DAEMONS);
  }

  @Override
  public void sendSupervisorWorkerHeartbeats(SupervisorWorkerHeartbeats heartbeats)
      throws TException {
    throw refusal("sendSupervisorWorkerHeartbeats", DAEMONS);
  }

  @Override
  public void sendSupervisorWorkerHeartbeat(SupervisorWorkerHeartbeat heartbeat) throws TException {
    throw refusal("sendSupervisorWorkerHeartbeat", DAEMONS);
  }

  @Override
  public void processWorkerMetrics(WorkerMetrics metrics) throws TException {
    throw refusal("processWorkerMetrics", DAEMONS);
  }
}
