/** How a topology master deals a cluster job's workers to the supervisors in its TaskManagers. */
@NullMarked
package dev.landfall.internal.assignment;

import org.jspecify.annotations.NullMarked;
