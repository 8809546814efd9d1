package dev.landfall.internal.link;

import dev.landfall.internal.health.TaskActivity;
import dev.landfall.internal.metrics.MetricsSnapshot;
import dev.landfall.internal.metrics.RunStats;
import dev.landfall.internal.routing.Load;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a supervisor and a worker process tell each other. Both are of one release. */
@SuppressWarnings("ArrayRecordComponent") // Nothing compares calls.
public sealed interface ControlMessage extends Serializable {
  /** From the supervisor, several times a second. It renews the worker's lease. */
  record Ping() implements ControlMessage {}

  /**
   * From the supervisor, whenever a part of it changes.
   *
   * @param isLinked whether the topology master has confirmed this worker, and its links are whole
   * @param confirmedLapses how often its lease had lapsed before that confirmation
   * @param generation changes whenever a subtask that carries batch records has restarted
   * @param workers all of the topology's, by index
   */
  record Directive(
      boolean isLinked,
      long confirmedLapses,
      boolean isActive,
      Map<String, Long> generation,
      List<WorkerState> workers)
      implements ControlMessage {}

  /**
   * From the supervisor, before the first directive and after each change. The blobs are by local
   * name.
   */
  record Settings(TopologySettings ofTopology, Map<String, Long> blobVersions)
      implements ControlMessage {}

  /** From the supervisor: the loads of all tasks. */
  record Loads(Map<Integer, Load> byTask) implements ControlMessage {}

  /** From the supervisor: clean up, and exit within {@code limit}. */
  record Stop(Duration limit) implements ControlMessage {}

  /** From the worker, twice a second. It shows that the process is not frozen. */
  record Heartbeat(
      long lapses,
      RunStats.Snapshot stats,
      Map<Integer, Load> loads,
      boolean isReady,
      boolean isDrained,
      List<TaskActivity> activity)
      implements ControlMessage {}

  /** From the worker: the present values of its tasks' metrics. */
  record Metrics(Map<MetricsSnapshot.Key, Number> values) implements ControlMessage {}

  /** From a worker that has failed. It takes no more input, and is about to exit. */
  record Crash(String reason, RunStats.Snapshot stats) implements ControlMessage {}

  /** From the worker: a task's call of Nimbus, in Thrift's bytes. */
  record NimbusCall(long number, Subject subject, byte[] call) implements ControlMessage {
    /** Decides who answers. */
    public enum Subject {
      OWN_TOPOLOGY,
      CLUSTER,
      BLOBS
    }
  }

  /** From the supervisor: the answer, or else why there is none. */
  record NimbusReply(long number, byte[] answer, @Nullable String failure)
      implements ControlMessage {}
}
