/**
 * Seeded random topologies: their description, how they run, how they are judged and how they
 * shrink.
 */
@NullMarked
package dev.landfall.conformance.internal.random;

import org.jspecify.annotations.NullMarked;
