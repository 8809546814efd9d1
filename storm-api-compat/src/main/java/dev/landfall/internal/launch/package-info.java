/** Starts a plan on an {@link Engine}, and controls it until it has shut down. */
@NullMarked
package dev.landfall.internal.launch;

import org.jspecify.annotations.NullMarked;
