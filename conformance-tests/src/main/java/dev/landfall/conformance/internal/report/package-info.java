/**
 * Runs the suite, for the command and for the build, and reports the results as rules by engines.
 */
@NullMarked
package dev.landfall.conformance.internal.report;

import org.jspecify.annotations.NullMarked;
