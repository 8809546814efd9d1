/**
 * Puts the suite's samples through each route, by the public API of one engine. Each main takes the
 * engine's name and the journal's directory.
 */
@NullMarked
package dev.landfall.conformance.adapters.internal;

import org.jspecify.annotations.NullMarked;
