package dev.landfall.cli.internal.verify.trial;

import dev.landfall.cli.internal.verify.recording.Recording;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import org.apache.storm.generated.StormTopology;

/**
 * What a trial's JVM is to do.
 *
 * @param recording what to replay; to record, only its sources count
 * @param spoutTasks the number of tasks that record or replay
 */
public record Trial(
    Kind kind,
    List<Entry> topologies,
    Recording recording,
    int spoutTasks,
    int tridentSpouts,
    List<Request> requests,
    Bounds bounds)
    implements Serializable {
  /** The setting that tells a task which of the topologies it is in. */
  public static final String TOPOLOGY = "landfall.verify.topology";

  /**
   * How many must have started before the clock runs: each task, each Trident coordinator, and each
   * DRPC spout.
   */
  int starters() {
    return spoutTasks
        + tridentSpouts
        + (int)
            requests.stream().map(each -> List.of(each.topology, each.spout)).distinct().count();
  }

  /** How many must have finished before a replay's input is at its end. */
  int finishers() {
    return spoutTasks + requests.size();
  }

  /** A DRPC request for one spout. */
  public record Request(int topology, String spout, String args) implements Serializable {}

  public enum Kind {
    RECORD,
    REPLAY,
    /** With random pauses, which show whether a result depends on the order of arrival. */
    JITTERED_REPLAY
  }

  public record Entry(String name, String confJson, StormTopology topology, IgnoredValues ignored)
      implements Serializable {}

  /**
   * Where recording and replay end.
   *
   * @param tuples the most to record from one spout
   * @param time the longest to record
   * @param quiet how long nothing must move before a replay is over
   */
  public record Bounds(int tuples, Duration time, Duration quiet) implements Serializable {}
}
