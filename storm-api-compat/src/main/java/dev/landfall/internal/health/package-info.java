/** Whether a cluster job's workers run, and what its tasks have done in the last seconds. */
@NullMarked
package dev.landfall.internal.health;

import org.jspecify.annotations.NullMarked;
