/**
 * Seeded random topologies. A {@link TopologySpec} describes one, {@link RandomTopology} runs it,
 * {@link TraceChecker} compares the run with Storm's, and {@link SpecShrinker} simplifies a
 * topology that fails.
 */
@NullMarked
package dev.landfall.conformance.internal.random;

import org.jspecify.annotations.NullMarked;
