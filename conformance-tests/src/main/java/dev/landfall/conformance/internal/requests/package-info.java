/**
 * The plain Storm {@code main} that runs inside an engine, and the requests that the driver sends
 * to it. Start at {@link RequestServer}.
 */
@NullMarked
package dev.landfall.conformance.internal.requests;

import org.jspecify.annotations.NullMarked;
