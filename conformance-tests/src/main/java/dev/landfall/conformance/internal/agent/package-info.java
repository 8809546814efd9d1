/**
 * The plain Storm {@code main} that runs inside an engine, and the messages it exchanges with the
 * driver.
 */
@NullMarked
package dev.landfall.conformance.internal.agent;

import org.jspecify.annotations.NullMarked;
