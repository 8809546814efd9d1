/** What tasks saw, as the driver reads it back. Start at {@link Trace}. */
@NullMarked
package dev.landfall.conformance.internal.trace;

import org.jspecify.annotations.NullMarked;
