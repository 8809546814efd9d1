package dev.landfall.cluster.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.contentOf;
import static org.awaitility.Awaitility.await;

import dev.landfall.internal.remote.PackagedTopology;
import dev.landfall.internal.remote.RemoteCluster;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.client.JobStatusMessage;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.storm.generated.KillOptions;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.generated.SubmitOptions;
import org.apache.storm.generated.TopologyInitialStatus;
import org.apache.storm.shade.net.minidev.json.JSONValue;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Utils;

/** A MiniCluster of one TaskManager, and the Nimbus through which the commands reach it. */
final class MiniTopologyCluster implements AutoCloseable {
  /** The managed memory of each slot. */
  static final int SLOT_MEGABYTES = 640;

  final MiniCluster flink;
  final RemoteCluster.Client nimbus;
  private final int slots;
  private String engine;

  MiniTopologyCluster(int slots, Map<String, String> moreSettings) throws Exception {
    this.slots = slots;
    Map<String, String> settings = new HashMap<>(moreSettings);
    for (String key :
        new String[] {
          "rest.address",
          "rest.bind-address",
          "jobmanager.bind-host",
          "taskmanager.host",
          "taskmanager.bind-host"
        }) {
      settings.put(key, "127.0.0.1");
    }
    settings.put("rest.bind-port", "0");
    // The REST API would otherwise answer with the state that a job had seconds ago.
    settings.put("web.refresh-interval", "1 ms");
    settings.put("taskmanager.memory.segment-size", "4kb");
    settings.put("taskmanager.memory.managed.size", slots * SLOT_MEGABYTES + "m");
    flink =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(Configuration.fromMap(settings))
                .setNumSlotsPerTaskManager(slots)
                .build());
    flink.start();
    // The REST API answers with an error until it has found the leader.
    await().ignoreException(UncheckedIOException.class).until(() -> !get("/overview").isEmpty());
    nimbus =
        new FlinkCluster()
            .connect(
                "127.0.0.1:" + flink.getRestAddress().get().getPort(),
                Utils.merge(Utils.readStormConfig(), JobJars.QUICK_WORKERS),
                (submission, javaRelease) ->
                    JobJars.of(new PackagedTopology(submission, engine, false)));
    awaitFreeSlots();
  }

  /** Submits as {@code landfall jar} does. */
  void submit(String engine, String name, Map<String, Object> conf, StormTopology topology)
      throws TException {
    this.engine = engine;
    nimbus.submitTopologyWithOpts(
        name,
        "",
        JSONValue.toJSONString(conf),
        topology,
        new SubmitOptions(TopologyInitialStatus.ACTIVE));
  }

  /** Starts the wait of a kill, and returns at once. */
  void startKill(String name, int waitSeconds) throws TException {
    var options = new KillOptions();
    options.set_wait_secs(waitSeconds);
    nimbus.killTopologyWithOpts(name, options);
  }

  /** Kills a topology without a wait, and returns when its job has ended. */
  void kill(String name) throws TException {
    startKill(name, 0);
    await().until(() -> nimbus.isTopologyNameAllowed(name));
  }

  /** Returns an answer of the REST API. An error status is an {@link UncheckedIOException}. */
  String get(String path) throws Exception {
    return contentOf(flink.getRestAddress().get().resolve(path).toURL(), UTF_8);
  }

  /** Returns the job of that name that has not ended. */
  JobID jobOf(String name) throws Exception {
    return flink.listJobs().get().stream()
        .filter(job -> job.getJobName().equals(name))
        .filter(job -> !job.getJobState().isGloballyTerminalState())
        .findFirst()
        .orElseThrow()
        .getJobId();
  }

  /** Cancels every job, and returns when all slots are free. */
  void cancelAll() throws Exception {
    for (JobStatusMessage job : flink.listJobs().get()) {
      if (!job.getJobState().isGloballyTerminalState()) {
        flink.cancelJob(job.getJobId()).get();
        flink.requestJobResult(job.getJobId()).get();
      }
    }
    awaitFreeSlots();
  }

  private void awaitFreeSlots() {
    await().until(() -> flink.requestClusterOverview().get().getNumSlotsAvailable() == slots);
  }

  @Override
  public void close() throws Exception {
    flink.close();
  }
}
