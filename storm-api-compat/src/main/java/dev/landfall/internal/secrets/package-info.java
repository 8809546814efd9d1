/**
 * Conf values that a worker reads from its own machine, and keeping secrets out of what is shown.
 */
@NullMarked
package dev.landfall.internal.secrets;

import org.jspecify.annotations.NullMarked;
