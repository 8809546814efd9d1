package dev.landfall.internal.assignment;

import dev.landfall.internal.link.LinkId;
import dev.landfall.internal.link.WorkerState;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * What a supervisor tells the topology master of its JVM.
 *
 * @param sequence rises with each report
 * @param revision rises whenever the master must confirm the supervisor's workers anew
 * @param generation rises whenever a subtask that carries batch records has come or gone
 * @param subtasks the indexes of those subtasks, ascending, for each kind of link
 * @param workers those that it runs, by index
 * @param epoch and {@code owners} are of the last assignment that it has seen
 */
public record SupervisorReport(
    String id,
    long sequence,
    long revision,
    long generation,
    Map<LinkId, List<Integer>> subtasks,
    Map<Integer, WorkerState> workers,
    long epoch,
    List<Assignment.Owner> owners)
    implements Serializable {}
