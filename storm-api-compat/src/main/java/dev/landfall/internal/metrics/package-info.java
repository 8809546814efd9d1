/** Counts what each task has received, emitted, acked and failed. */
@NullMarked
package dev.landfall.internal.metrics;

import org.jspecify.annotations.NullMarked;
