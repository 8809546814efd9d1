/** Holds only a coder whose full name is stored in savepoints. */
@NullMarked
package dev.landfall.beam.internal.station;

import org.jspecify.annotations.NullMarked;
