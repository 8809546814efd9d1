package dev.landfall.cluster.internal.control;

import dev.landfall.internal.assignment.SupervisorReport;
import dev.landfall.internal.metrics.RunStats;
import dev.landfall.internal.routing.Load;
import java.io.Serializable;
import java.util.Map;

/**
 * What a {@link ControlAgent} tells the {@link TopologyMaster}. Its status lets a master that has
 * failed over catch up.
 */
public record Heartbeat(
    TopologyStatus status,
    SupervisorReport report,
    RunStats.Snapshot stats,
    Map<Integer, Load> loads)
    implements Serializable {}
