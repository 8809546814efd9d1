package dev.landfall.cluster.internal.control;

import dev.landfall.internal.assignment.Assignment;
import dev.landfall.internal.link.TopologySettings;
import dev.landfall.internal.routing.Load;
import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the {@link TopologyMaster} tells each {@link ControlAgent}. It is whole, and is sent again
 * until a {@link Heartbeat} names it, so one that is lost does no harm.
 *
 * @param id changes with anything but the loads. It is random, so that no two masters share one
 * @param assignment is null while a slot of the job has not reported
 * @param loads by task; empty unless some task has a lasting queue
 * @param isDraining whether the spouts pause for Flink's stop. It is not part of the status, so
 *     that it ends with its master
 */
public record MasterUpdate(
    long id,
    TopologyStatus status,
    @Nullable Assignment assignment,
    Map<Integer, Load> loads,
    TopologySettings settings,
    boolean isDraining)
    implements Serializable {}
