/**
 * Does Nimbus's work inside a job, since a Flink cluster has no daemon of Landfall's. The job's one
 * {@link TopologyMaster} takes Nimbus's calls. A {@link ControlAgent} in each JVM applies the
 * master's status and sends it heartbeats.
 */
@NullMarked
package dev.landfall.cluster.internal.control;

import org.jspecify.annotations.NullMarked;
