/** The built-in engines, each no more than a command line. */
@NullMarked
package dev.landfall.conformance.internal.engines;

import org.jspecify.annotations.NullMarked;
