/**
 * Controls a topology on a cluster, which has no daemon of ours. The job's one {@link
 * TopologyMaster} takes Nimbus's calls, and a {@link ControlAgent} in each of its JVMs obeys the
 * desk and reports to it.
 */
@NullMarked
package dev.landfall.internal.remote;

import org.jspecify.annotations.NullMarked;
