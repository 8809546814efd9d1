/**
 * Runs spouts and bolts as Storm does. Start at {@link Executor}. Each executor has a thread of its
 * own, as in Storm, so user code may block, keep thread locals, and have its emits leave meanwhile.
 * An engine's threads only carry batch records to and from it.
 */
@NullMarked
package dev.landfall.internal.executor;

import org.jspecify.annotations.NullMarked;
