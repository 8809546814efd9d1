package dev.landfall.internal.assignment;

import dev.landfall.internal.link.LinkId;
import dev.landfall.internal.link.WorkerState;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Says which supervisor runs each worker, and then which subtasks serve it. Flink does not promise
 * that a subtask returns to its slot, so neither is fixed to an index.
 *
 * @param epoch rises whenever a supervisor has come or has a new revision
 * @param owners by worker
 * @param revisions those that it is based on, by supervisor
 * @param routes is null until every supervisor has seen this epoch, and has all its subtasks
 */
public record Assignment(
    long epoch, List<Owner> owners, Map<String, Long> revisions, @Nullable Routes routes)
    implements Serializable {
  /**
   * A supervisor that has run a worker without a break. One that gets a worker back must start it
   * anew, as another copy has run in between.
   */
  public record Owner(String supervisor, long sinceEpoch) implements Serializable {}

  /**
   * What is known once every worker and subtask has its place.
   *
   * @param subtasks for each kind of link, the subtask that serves each worker
   * @param generation the supervisors' generations. Records may have been lost if it has changed
   */
  public record Routes(
      Map<LinkId, List<Integer>> subtasks, Map<String, Long> generation, List<WorkerState> workers)
      implements Serializable {}
}
