/** Counts what each task has received, emitted, acked and failed. */
@NullMarked
package dev.landfall.internal.stats;

import org.jspecify.annotations.NullMarked;
