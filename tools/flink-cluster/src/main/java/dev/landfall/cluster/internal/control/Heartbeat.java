package dev.landfall.cluster.internal.control;

import dev.landfall.internal.assignment.SupervisorReport;
import dev.landfall.internal.health.WorkerHealth;
import dev.landfall.internal.link.TopologySettings;
import dev.landfall.internal.metrics.RunStats;
import dev.landfall.internal.routing.Load;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * What a {@link ControlAgent} tells the {@link TopologyMaster}. Its status and settings let a
 * master that has failed over catch up.
 *
 * @param appliedUpdate the id of the last {@link MasterUpdate} that has arrived
 */
public record Heartbeat(
    long appliedUpdate,
    TopologyStatus status,
    SupervisorReport report,
    RunStats.Snapshot stats,
    Map<Integer, Load> loads,
    TopologySettings settings,
    List<WorkerHealth> workers)
    implements Serializable {}
