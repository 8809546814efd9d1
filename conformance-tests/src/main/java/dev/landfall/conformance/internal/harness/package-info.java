/** Runs each {@link Rule} on each engine: the processes, their topologies and the waiting. */
@NullMarked
package dev.landfall.conformance.internal.harness;

import org.jspecify.annotations.NullMarked;
