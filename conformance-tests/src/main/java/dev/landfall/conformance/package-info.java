/** Holds an engine to the behaviour of real Storm. Implement {@link Engine} to add one. */
@NullMarked
package dev.landfall.conformance;

import org.jspecify.annotations.NullMarked;
