/** Runs the suite outside a build and reports it as rules by engines. */
@NullMarked
package dev.landfall.conformance.internal.report;

import org.jspecify.annotations.NullMarked;
