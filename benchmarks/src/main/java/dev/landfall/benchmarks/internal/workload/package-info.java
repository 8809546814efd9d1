/** Plain Storm topologies that count what they do in shared counters, which the driver reads. */
@NullMarked
package dev.landfall.benchmarks.internal.workload;

import org.jspecify.annotations.NullMarked;
