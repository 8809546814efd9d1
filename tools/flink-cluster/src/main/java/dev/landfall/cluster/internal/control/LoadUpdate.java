package dev.landfall.cluster.internal.control;

import dev.landfall.internal.routing.Load;
import java.io.Serializable;
import java.util.Map;

/**
 * The loads of all tasks, by task, which the {@link TopologyMaster} passes on to each {@link
 * ControlAgent}.
 */
public record LoadUpdate(Map<Integer, Load> loads) implements Serializable {}
