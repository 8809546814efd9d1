/**
 * Runs spouts and bolts as Storm does. Each {@link Executor} has a thread of its own, as in Storm,
 * so user code may block, keep thread locals, and have its emits leave meanwhile. An engine's
 * threads only carry batch records, through the {@link TopologyRuntime} of their JVM.
 */
@NullMarked
package dev.landfall.internal.executor;

import org.jspecify.annotations.NullMarked;
