package dev.landfall.internal.nimbus;

import java.nio.ByteBuffer;
import java.util.List;
import org.apache.storm.generated.BeginDownloadResult;
import org.apache.storm.generated.Credentials;
import org.apache.storm.generated.ListBlobsResult;
import org.apache.storm.generated.LogConfig;
import org.apache.storm.generated.Nimbus;
import org.apache.storm.generated.OwnerResourceSummary;
import org.apache.storm.generated.ProfileAction;
import org.apache.storm.generated.ProfileRequest;
import org.apache.storm.generated.ReadableBlobMeta;
import org.apache.storm.generated.RebalanceOptions;
import org.apache.storm.generated.SettableBlobMeta;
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
  protected static final String BLOBS =
      "There is no blob store. Put the file in the jar, or where the tasks can read it.";
  private static final String LOGS = "Set log levels in the Log4j configuration.";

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
  public void uploadNewCredentials(String name, Credentials credentials) throws TException {
    throw refusal(
        "uploadNewCredentials", "A topology keeps the credentials that it was submitted with.");
  }

  @Override
  public String beginCreateBlob(String key, SettableBlobMeta meta) throws TException {
    throw refusal("beginCreateBlob", BLOBS);
  }

  @Override
  public String beginUpdateBlob(String key) throws TException {
    throw refusal("beginUpdateBlob", BLOBS);
  }

  @Override
  public void uploadBlobChunk(String session, ByteBuffer chunk) throws TException {
    throw refusal("uploadBlobChunk", BLOBS);
  }

  @Override
  public void finishBlobUpload(String session) throws TException {
    throw refusal("finishBlobUpload", BLOBS);
  }

  @Override
  public void cancelBlobUpload(String session) throws TException {
    throw refusal("cancelBlobUpload", BLOBS);
  }

  @Override
  public ReadableBlobMeta getBlobMeta(String key) throws TException {
    throw refusal("getBlobMeta", BLOBS);
  }

  @Override
  public void setBlobMeta(String key, SettableBlobMeta meta) throws TException {
    throw refusal("setBlobMeta", BLOBS);
  }

  @Override
  public BeginDownloadResult beginBlobDownload(String key) throws TException {
    throw refusal("beginBlobDownload", BLOBS);
  }

  @Override
  public ByteBuffer downloadBlobChunk(String session) throws TException {
    throw refusal("downloadBlobChunk", BLOBS);
  }

  @Override
  public void deleteBlob(String key) throws TException {
    throw refusal("deleteBlob", BLOBS);
  }

  @Override
  public ListBlobsResult listBlobs(String session) throws TException {
    throw refusal("listBlobs", BLOBS);
  }

  @Override
  public int getBlobReplication(String key) throws TException {
    throw refusal("getBlobReplication", BLOBS);
  }

  @Override
  public int updateBlobReplication(String key, int replication) throws TException {
    throw refusal("updateBlobReplication", BLOBS);
  }

  @Override
  public void createStateInZookeeper(String key) throws TException {
    throw refusal("createStateInZookeeper", BLOBS);
  }

  @Override
  public boolean isRemoteBlobExists(String key) throws TException {
    throw refusal("isRemoteBlobExists", BLOBS);
  }

  @Override
  public ByteBuffer downloadChunk(String id) throws TException {
    throw refusal("downloadChunk", BLOBS);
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
