package dev.landfall.cluster.internal.client;

import dev.landfall.cluster.internal.client.TopologyJobs.Deployed;
import dev.landfall.internal.launch.Engine;
import dev.landfall.internal.state.LastCheckpoint;
import java.time.Duration;
import java.util.Map;
import org.apache.storm.spout.CheckpointSpout;
import org.apache.storm.thrift.TException;
import org.apache.storm.utils.Utils;

/** Ends a topology that has durable state, so that a savepoint has the effect of all its inputs. */
final class StopWithSavepoint {
  /** How old the counts that a job gives may be. */
  private static final Duration COUNTS_AGE = Duration.ofMillis(1500);

  private final RestApi api;
  private final Deployed topology;
  private final Map<String, Object> conf;

  /** {@code topology} is as it was before it was deactivated. */
  StopWithSavepoint(RestApi api, Deployed topology, Map<String, Object> conf) {
    this.api = api;
    this.topology = topology;
    this.conf = conf;
  }

  /**
   * Call it once the topology is deactivated. If no savepoint can be taken, the topology goes on as
   * before.
   */
  String run(String directory) throws TException {
    String name = topology.summary().get_name();
    Utils.sleep(COUNTS_AGE.toMillis());
    // One that has been inactive from its start has opened no task.
    if (checkpointAcks() > 0 && !LastCheckpoint.await(conf, this::checkpointAcks)) {
      System.err.printf(
          "landfall: \"%s\" has not drained within its message timeout. The savepoint lacks the inputs that were not acked.%n",
          name);
    }
    try {
      return api.stopWithSavepoint(topology.job().getJobId(), directory);
    } catch (Engine.Unanswered e) {
      if (api.status(topology.job().getJobId()).isGloballyTerminalState()) {
        throw new Engine.Refusal(
            "Topology \"%s\" has ended, but the answer was lost. Submit it with --from-savepoint, and its newest savepoint in %s or else its latest checkpoint."
                .formatted(name, directory));
      }
      if (topology.summary().get_status().equals("ACTIVE")) {
        topology.master().activate(name);
      }
      throw new Engine.Refusal(
          "No savepoint could be written to %s, so \"%s\" goes on. All of its subtasks must run, and all of Flink's processes must be able to write there. The JobManager's log has the cause."
              .formatted(directory, name));
    }
  }

  private long checkpointAcks() {
    try {
      return topology.master().getTopologyInfo(topology.summary().get_id()).get_executors().stream()
          .filter(
              each ->
                  each.get_component_id().equals(CheckpointSpout.CHECKPOINT_COMPONENT_ID)
                      && each.is_set_stats())
          .flatMap(
              each ->
                  each
                      .get_stats()
                      .get_specific()
                      .get_spout()
                      .get_acked()
                      .getOrDefault(":all-time", Map.of())
                      .values()
                      .stream())
          .mapToLong(Long::longValue)
          .sum();
    } catch (TException ended) {
      return -1;
    }
  }
}
