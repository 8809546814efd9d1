/** Keys the elements of a native pipeline by the task that a grouping of Storm's chooses. */
@NullMarked
package dev.landfall.beam.internal.keys;

import org.jspecify.annotations.NullMarked;
